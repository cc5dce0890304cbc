"""Backups: one format for both databases, which every later release can read."""

from judge.store.backups.restoring import Restored, restore
from judge.store.backups.saving import back_up, private_file

__all__ = ["Restored", "back_up", "private_file", "restore"]
