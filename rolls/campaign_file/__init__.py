"""A whole campaign as one file, described in docs/campaign-file.md; and the end of a campaign."""
