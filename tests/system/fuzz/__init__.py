"""Fuzzers for the API, the pages and every parser. See docs/operators/security.md."""
