"""Why an absence may be none."""
