"""The rules, as data. There is a module for each family of claims, and match.py explains the patterns."""
