//! What message data may choose in a dynamic address, unless the step has `allowedSchemes`.
//!
//! Data comes from callers, records and files. It may fill in an address, but it must not pick a
//! file, a statement, a script or a route that the author did not offer.

/// What a component lets message data choose.
#[derive(Clone, Copy, Debug)]
pub struct DataPolicy {
    /// How much of the path.
    pub path: DataMayName,
    /// The options that name a file, a route or a server. Data may be the value of any other.
    pub options: &'static [(&'static str, DataMayName)],
}

/// How much of a path, or of an option's value, may come from message data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataMayName {
    /// All of it. If this is said of the path, data may name the component too.
    Anything,
    /// All of it, once the author has written the component.
    AfterScheme,
    /// What follows a prefix or a folder that the author wrote, as in `direct:channel-${body}`.
    AfterPrefix,
    /// What follows the `user@host/` that the author wrote.
    AfterHost,
    Nothing,
}

impl DataPolicy {
    /// For a component that reaches nothing inside the application or on its disk.
    pub const ANY_ADDRESS: DataPolicy = DataPolicy::new(DataMayName::Anything);
    /// For a component whose path is one name on a server that the author chose.
    pub const AFTER_SCHEME: DataPolicy = DataPolicy::new(DataMayName::AfterScheme);
    /// For a component whose path names a route, a queue, a file or a statement.
    pub const AFTER_PREFIX: DataPolicy = DataPolicy::new(DataMayName::AfterPrefix);
    /// For a component whose path names a server to log in to.
    pub const AFTER_HOST: DataPolicy = DataPolicy::new(DataMayName::AfterHost);
    /// For a component whose path only the author may write.
    pub const FIXED_PATH: DataPolicy = DataPolicy::new(DataMayName::Nothing);

    const fn new(path: DataMayName) -> DataPolicy {
        DataPolicy { path, options: &[] }
    }

    /// This policy, with limits on these options too.
    pub const fn with_options(self, options: &'static [(&'static str, DataMayName)]) -> DataPolicy {
        DataPolicy { options, ..self }
    }
}

impl DataMayName {
    /// Whether data may follow the text that the author has `written`.
    pub fn allows_after(self, written: &str) -> bool {
        match self {
            DataMayName::Anything | DataMayName::AfterScheme => true,
            DataMayName::AfterPrefix => {
                // `file:`, `./` and the `#` of a bean's name narrow nothing down.
                let locations = ["file:", "classpath:"];
                let name = locations.iter().find_map(|location| written.strip_prefix(location));
                name.unwrap_or(written).contains(char::is_alphanumeric)
            }
            DataMayName::AfterHost => written.contains('/'),
            DataMayName::Nothing => false,
        }
    }
}
