"""Hearing sound as it comes, with no look ahead."""
