"""Whether what a decision forbids or requires is in the code."""
