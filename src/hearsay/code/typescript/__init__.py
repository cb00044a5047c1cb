"""JavaScript and TypeScript: what a program uses, what a release offers, and how they meet."""
