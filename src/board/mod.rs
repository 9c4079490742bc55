//! Boards: list, find, complete, check and draw them.
