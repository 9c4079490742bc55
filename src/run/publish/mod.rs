//! Writes the folder that a stranger needs to believe a count.
//!
//! | here | its job |
//! |---|---|
//! | `folder.rs` | refuses a count that is not whole and sound, and writes the files |
//! | `hosts.rs` | hides the names of machines |
//! | `facts.rs` | works out all that those files show |
//! | `page.rs`, `json.rs` | say that to a person, and to a program |

mod facts;
mod folder;
mod hosts;
mod json;
mod page;

pub use facts::Published;
pub use folder::Publish;
