"""The records that every part shares, and the pure rules about them."""
