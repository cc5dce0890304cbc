"""Exports of grades and sources, and flags on copied entries."""
