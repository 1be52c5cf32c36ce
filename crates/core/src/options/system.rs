//! The JVM's system properties, as far as they tell of the machine.

use std::env;

use ecow::EcoString;

use super::Properties;

impl Properties {
    /// A system property that every JVM has, if it means something here.
    pub fn system(&self, name: &str) -> Option<EcoString> {
        let of_platform = |unix, windows| if cfg!(windows) { windows } else { unix };
        let variable = |unix, windows| self.variable(of_platform(unix, windows));
        Some(match name {
            "file.separator" => of_platform("/", "\\").into(),
            "path.separator" => of_platform(":", ";").into(),
            "line.separator" => of_platform("\n", "\r\n").into(),
            "file.encoding" => "UTF-8".into(),
            "os.name" if cfg!(target_os = "linux") => "Linux".into(),
            "os.name" if cfg!(target_os = "macos") => "Mac OS X".into(),
            "java.io.tmpdir" if cfg!(windows) => self.variable("TEMP")?.into(),
            "java.io.tmpdir" => "/tmp".into(),
            "user.dir" => env::current_dir().ok()?.to_str()?.into(),
            "user.home" => variable("HOME", "USERPROFILE")?.into(),
            "user.name" => variable("USER", "USERNAME")?.into(),
            _ => return None,
        })
    }
}
