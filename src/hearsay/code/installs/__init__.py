"""What a manifest promises: installed in any way that it allows, the code runs."""
