"""What the words of a frame are said of: the name of a version, the subject of a verb, the release that fixes an id."""
