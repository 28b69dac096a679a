"""Telling when two places or two reviews are one, and making them one."""
