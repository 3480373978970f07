"""Coding agents' hooks."""
