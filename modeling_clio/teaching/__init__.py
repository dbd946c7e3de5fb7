"""Teaches a model from a table of documents and their rows, which has no triggers and no offsets."""

from .course import Column, Lesson, teach

__all__ = ["Column", "Lesson", "teach"]
