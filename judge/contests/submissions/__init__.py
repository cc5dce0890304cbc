"""Uploads, quotas, trials and drafts, and what is shown of a submission."""
