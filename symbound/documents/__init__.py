"""Checking the displayed chains of inequalities in a user's own LaTeX or Markdown file."""

from symbound.documents.checking import check_file
from symbound.documents.report import Finding, Report

__all__ = ["Finding", "Report", "check_file"]
