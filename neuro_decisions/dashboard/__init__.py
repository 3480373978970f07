"""The pages for people: served on loopback, or exported as a static site."""
