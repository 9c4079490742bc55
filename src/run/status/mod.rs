//! How far the runs behind some checkpoints are, seen from outside. Nothing here changes a file.

mod campaign;
mod file;

pub use campaign::{Campaign, CampaignStatus};
pub use file::{AuditStatus, Running, Status, Statuses};
