//! The family kernel against a plain search.
