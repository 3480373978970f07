"""What ties a decision to an ask. A signal names features; `ranking` weighs them."""
