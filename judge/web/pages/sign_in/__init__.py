"""Signing in through an OpenID provider or a mailed link."""
