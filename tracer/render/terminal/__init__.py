"""Rich renderables. Source and values always go in `Text`, which Rich never reads as markup."""
