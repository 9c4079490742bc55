//! How much memory a job may use when nobody has said.

use crate::pool::STACK_BYTES;

/// Most of what the process may use. The rest is for the system, and for the allocator's slack.
pub(super) fn default_budget() -> u64 {
    let limit = [process_limit(), address_limit()].into_iter().flatten().min();
    limit.map_or(u64::MAX, |bytes| bytes / 5 * 4)
}

/// What a thread takes of the budget before it does anything. Little of a stack is ever touched,
/// so it counts only where addresses are limited.
pub(super) fn per_thread() -> u64 {
    address_limit().map_or(0, |_| STACK_BYTES as u64)
}

/// The lesser of `ulimit -v` and `ulimit -d`.
#[cfg(target_os = "linux")]
fn address_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current).min()
}

#[cfg(not(target_os = "linux"))]
fn address_limit() -> Option<u64> {
    None
}

#[cfg(not(target_os = "linux"))]
fn process_limit() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

#[cfg(target_os = "linux")]
fn process_limit() -> Option<u64> {
    linux::limit(|path| std::fs::read_to_string(path).ok())
}

/// Slurm and systemd put their limits on an ancestor of the process's cgroup, so all are read.
#[cfg(target_os = "linux")]
mod linux {
    use std::path::{Path, PathBuf};

    /// The least of the machine's memory and the cgroups' limits.
    pub fn limit(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
        let number_after = |path: &Path, label: &str| -> Option<u64> {
            let text = read(path)?;
            let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
            rest.split_whitespace().next()?.parse().ok()
        };
        let machine = number_after("/proc/meminfo".as_ref(), "MemTotal:").map(|kib| kib * 1024);
        let membership = read("/proc/self/cgroup".as_ref()).unwrap_or_default();
        let cgroups = membership.lines().flat_map(limit_files).map(|file| number_after(&file, ""));
        cgroups.chain([machine]).flatten().min()
    }

    /// The files that may limit the memory of the cgroup on one line of /proc/self/cgroup.
    fn limit_files(line: &str) -> Vec<PathBuf> {
        // Beyond `memory.high` a process lives on, but at a crawl.
        let (root, files, group): (_, &[_], _) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", &["memory.max", "memory.high"], group),
            [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => {
                ("/sys/fs/cgroup/memory", &["memory.limit_in_bytes"], group)
            }
            _ => return Vec::new(),
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        let folders = groups.map(|group| Path::new(root).join(group));
        folders.flat_map(|folder| files.iter().map(move |file| folder.join(file))).collect()
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        fn limit_with(files: &[(&str, &str)]) -> Option<u64> {
            let machine = [("/proc/meminfo", "MemTotal:   1000 kB\nMemFree:  1 kB\n")];
            limit(|path| {
                let mut files = files.iter().chain(&machine);
                files.find(|(name, _)| path == Path::new(name)).map(|(_, text)| text.to_string())
            })
        }

        #[test]
        fn without_limits_the_machine_decides() {
            assert_eq!(limit_with(&[]), Some(1_024_000));
            assert_eq!(limit(|_| None), None);
        }

        #[test]
        fn an_ancestors_limit_binds_in_both_versions_of_cgroups() {
            let second = [
                ("/proc/self/cgroup", "0::/slurm/job_7/step_0\n"),
                ("/sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n"),
                ("/sys/fs/cgroup/slurm/job_7/memory.max", "5000\n"),
            ];
            assert_eq!(limit_with(&second), Some(5000));
            let first = [
                ("/proc/self/cgroup", "5:cpu:/\n4:memory:/docker/abc\n"),
                ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"),
            ];
            assert_eq!(limit_with(&first), Some(7000));
        }

        #[test]
        fn the_limit_that_only_throttles_binds_too() {
            let files = [
                ("/proc/self/cgroup", "0::/user.slice\n"),
                ("/sys/fs/cgroup/user.slice/memory.max", "5000\n"),
                ("/sys/fs/cgroup/user.slice/memory.high", "3000\n"),
            ];
            assert_eq!(limit_with(&files), Some(3000));
        }
    }
}
