//! The `file`, `sftp` and `ftp` components, which read and write the files of a folder.
//!
//! They share one producer, in `producer/mod.rs`, and one consumer, in `consumer/input.rs`. Both
//! work on a [`storage::Storage`]: the local disk, a session with a server, or under test a tree in memory.

#![cfg_attr(
    not(all(feature = "sftp", feature = "ftp")),
    allow(dead_code, reason = "only a client reads some options")
)]

mod append;
mod consumer;
mod content;
mod disk;
mod done_file;
mod durable;
mod folder;
mod ftp;
mod path;
mod producer;
mod remote;
mod repository;
mod sftp;
mod storage;
mod sweep;
mod unnamed;

use arriero_core::endpoint::{
    Arrival, Component, DataMayName, DataPolicy, Input, Reply, Side, Traits,
};
use arriero_runtime::driver::ScheduleOptions;
use consumer::{ConsumerOptions, FilterOptions, LockOptions};
use folder::{Folder, FolderOptions};
use producer::ProducerOptions;
use sftp::LoginOptions;

pub use self::append::Appender;
pub use self::content::Content;
pub use self::durable::Syncer;
pub use self::ftp::FTP_FEATURE;
pub use self::path::is_draft;
pub use self::sftp::SFTP_FEATURE;
pub use self::sftp::memory::{
    MemoryFile, MemoryServer, MemoryServers, MemoryTree, ServerCredentials,
};

/// `file:folder`
pub static FILE: Component = Component {
    schemes: &["file"],
    help: "Reads and writes the files of a local folder. A file of any size can be copied, or cut by a streaming `split`.",
    producer: Some(Side {
        options: &[FolderOptions::OPTIONS, ProducerOptions::OPTIONS],
        load: |uri, settings| producer::load(Folder::local(uri, settings), settings),
    }),
    consumer: Some(Side {
        options: &[
            FolderOptions::OPTIONS,
            ConsumerOptions::OPTIONS,
            FilterOptions::OPTIONS,
            LockOptions::OPTIONS,
            ScheduleOptions::OPTIONS,
        ],
        load: |uri, settings| consumer::load(Folder::local(uri, settings), uri, settings),
    }),
    bean: None,
    escape: path::escape,
    bean_classes: &[&repository::JAVA_FILE, &repository::FILE_REPOSITORY],
    traits: Traits {
        fetches_input: true,
        rereads_failed_files: true,
        arrival: |_| Arrival::FILE,
        input: |_| Input::Bytes,
        reply: |_| Reply::Unchanged,
        reads_simple_in_path: true,
        ..Traits::LOCAL
    },
};

/// `sftp://user@host:port/folder`
pub static SFTP: Component = Component {
    schemes: &["sftp"],
    help: "Reads and writes the files of a folder on an SFTP server. It reads files of up to 256 MiB.",
    producer: Some(Side {
        options: &[LoginOptions::OPTIONS, FolderOptions::OPTIONS, ProducerOptions::OPTIONS],
        load: |uri, settings| producer::load(Folder::by_sftp(uri, settings), settings),
    }),
    consumer: Some(Side {
        options: &[
            LoginOptions::OPTIONS,
            FolderOptions::OPTIONS,
            ConsumerOptions::OPTIONS,
            FilterOptions::OPTIONS,
            LockOptions::OPTIONS,
            ScheduleOptions::OPTIONS,
        ],
        load: |uri, settings| consumer::load(Folder::by_sftp(uri, settings), uri, settings),
    }),
    bean: None,
    escape: sftp::escape,
    bean_classes: &[],
    traits: Traits {
        feature: Some(&SFTP_FEATURE),
        fetches_input: true,
        rereads_failed_files: true,
        arrival: |_| Arrival::CONTENT,
        input: |_| Input::Bytes,
        reply: |_| Reply::Unchanged,
        reads_simple_in_path: true,
        data_policy: DataPolicy::AFTER_HOST.with_options(&[
            ("knownHostsFile", DataMayName::AfterPrefix),
            ("privateKeyFile", DataMayName::AfterPrefix),
        ]),
        ..Traits::REMOTE
    },
};

/// `ftp://user@host:port/folder`
pub static FTP: Component = Component {
    schemes: &["ftp", "ftps"],
    help: "Reads and writes the files of a folder on an FTP server. `ftps` uses TLS. It reads files of up to 256 MiB.",
    producer: Some(Side {
        options: &[
            ftp::LoginOptions::OPTIONS,
            ftp::TlsOptions::OPTIONS,
            FolderOptions::OPTIONS,
            ProducerOptions::OPTIONS,
        ],
        load: |uri, settings| producer::load(Folder::by_ftp(uri, settings), settings),
    }),
    consumer: Some(Side {
        options: &[
            ftp::LoginOptions::OPTIONS,
            ftp::TlsOptions::OPTIONS,
            FolderOptions::OPTIONS,
            ConsumerOptions::OPTIONS,
            FilterOptions::OPTIONS,
            LockOptions::OPTIONS,
            ScheduleOptions::OPTIONS,
        ],
        load: |uri, settings| consumer::load(Folder::by_ftp(uri, settings), uri, settings),
    }),
    traits: Traits {
        feature: Some(&FTP_FEATURE),
        data_policy: DataPolicy::AFTER_HOST
            .with_options(&[("ftpClient.trustStore.file", DataMayName::AfterPrefix)]),
        ..SFTP.traits
    },
    ..SFTP
};
