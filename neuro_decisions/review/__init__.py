"""What a person needs to judge a decision or a change."""
