//! Lets a builder's chain of calls skip the flags that were not given.

/// Passes an optional flag on to a builder.
pub trait SetIf: Sized {
    fn set_if<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<Builder> SetIf for Builder {}
