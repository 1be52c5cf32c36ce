//! Reads AMQP's types (part 1 of the specification). A list or a map is opened only when it is
//! asked for, so no input can make this recurse.

use arriero_core::fault;
use arriero_core::value::Fault;

/// Bytes that are not what AMQP has in their place.
#[derive(Debug)]
pub(super) struct Malformed;

impl From<Malformed> for Fault {
    fn from(_: Malformed) -> Fault {
        fault!(
            "jakarta.jms.MessageFormatException",
            "The broker sent something that is not AMQP 1.0"
        )
    }
}

/// A value that has been read.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Item<'a> {
    #[default]
    Null,
    Bool(bool),
    Unsigned(u64),
    /// A short, or a byte.
    Short(i16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Timestamp(i64),
    Uuid([u8; 16]),
    Binary(&'a [u8]),
    /// A string or a symbol.
    Text(&'a str),
    List(Reader<'a>),
    /// Keys and values in turn.
    Map(Reader<'a>),
    /// The descriptor's code, and the one value that it describes.
    Described(u64, Reader<'a>),
    /// An array, a character or a decimal, none of which JMS has a use for.
    Other,
}

/// Encoded values, one after another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn read(&mut self) -> Result<Item<'a>, Malformed> {
        if self.0.first() != Some(&0) {
            return self.primitive();
        }
        let descriptor = self.descriptor()?;
        let value = self.0;
        while self.0.first() == Some(&0) {
            self.descriptor()?;
        }
        self.encoded()?;
        Ok(Item::Described(descriptor, Reader(&value[..value.len() - self.0.len()])))
    }

    /// A descriptor that is a name has no code here, and counts as 0.
    fn descriptor(&mut self) -> Result<u64, Malformed> {
        self.take(1)?;
        Ok(self.primitive()?.unsigned().unwrap_or(0))
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8], Malformed> {
        let (taken, rest) = self.0.split_at_checked(count).ok_or(Malformed)?;
        self.0 = rest;
        Ok(taken)
    }

    /// A format code and its bytes. The code's first four bits say how many those are.
    fn encoded(&mut self) -> Result<(u8, &'a [u8]), Malformed> {
        let code = self.take(1)?[0];
        let size = match code >> 4 {
            0x4 => 0,
            width @ 0x5..=0x9 => 1 << (width - 0x5),
            0xa | 0xc | 0xe => big_endian(self.take(1)?),
            0xb | 0xd | 0xf => big_endian(self.take(4)?),
            _ => return Err(Malformed),
        };
        Ok((code, self.take(size as usize)?))
    }

    fn primitive(&mut self) -> Result<Item<'a>, Malformed> {
        let (code, bytes) = self.encoded()?;
        let number = || big_endian(bytes);
        let after_count = |width| bytes.get(width..).map(Reader).ok_or(Malformed);
        Ok(match code {
            0x40 => Item::Null,
            0x41 => Item::Bool(true),
            0x42 | 0x56 => Item::Bool(number() != 0),
            0x43 | 0x44 | 0x50 | 0x52 | 0x53 | 0x60 | 0x70 | 0x80 => Item::Unsigned(number()),
            0x51 => Item::Short((number() as i8).into()),
            0x61 => Item::Short(number() as i16),
            0x54 => Item::Int((number() as i8).into()),
            0x71 => Item::Int(number() as i32),
            0x55 => Item::Long((number() as i8).into()),
            0x81 => Item::Long(number() as i64),
            0x72 => Item::Float(f32::from_bits(number() as u32)),
            0x82 => Item::Double(f64::from_bits(number())),
            0x83 => Item::Timestamp(number() as i64),
            0x98 => Item::Uuid(bytes.try_into().map_err(|_| Malformed)?),
            0xa0 | 0xb0 => Item::Binary(bytes),
            0xa1 | 0xb1 | 0xa3 | 0xb3 => Item::Text(str::from_utf8(bytes).map_err(|_| Malformed)?),
            0x45 => Item::List(Reader(&[])),
            0xc0 => Item::List(after_count(1)?),
            0xd0 => Item::List(after_count(4)?),
            0xc1 => Item::Map(after_count(1)?),
            0xd1 => Item::Map(after_count(4)?),
            _ => Item::Other,
        })
    }
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

impl<'a> Item<'a> {
    /// The first fields of a list, described or not. Those that it lacks are null, as all of a null's are.
    pub(super) fn fields<const COUNT: usize>(self) -> Result<[Item<'a>; COUNT], Malformed> {
        let mut fields = [Item::Null; COUNT];
        let mut list = match self.undescribed()? {
            Item::List(list) => list,
            Item::Null => return Ok(fields),
            _ => return Err(Malformed),
        };
        for field in &mut fields {
            if list.is_empty() {
                break;
            }
            *field = list.read()?;
        }
        Ok(fields)
    }

    /// Visits each entry of a map whose key is text. Anything but a map has none.
    pub(super) fn each_entry(
        self,
        mut visit: impl FnMut(&'a str, Item<'a>),
    ) -> Result<(), Malformed> {
        let Item::Map(mut map) = self else { return Ok(()) };
        while !map.is_empty() {
            if let (Item::Text(key), value) = (map.read()?, map.read()?) {
                visit(key, value);
            }
        }
        Ok(())
    }

    pub(super) fn undescribed(self) -> Result<Item<'a>, Malformed> {
        match self {
            Item::Described(_, mut value) => value.read(),
            plain => Ok(plain),
        }
    }

    pub(super) fn descriptor(self) -> Option<u64> {
        if let Item::Described(code, _) = self { Some(code) } else { None }
    }

    pub(super) fn unsigned(self) -> Option<u64> {
        if let Item::Unsigned(number) = self { Some(number) } else { None }
    }

    pub(super) fn uint(self) -> Option<u32> {
        self.unsigned()?.try_into().ok()
    }

    /// Any whole number, or a timestamp.
    pub(super) fn integer(self) -> Option<i64> {
        match self {
            Item::Short(number) => Some(number.into()),
            Item::Int(number) => Some(number.into()),
            Item::Long(number) | Item::Timestamp(number) => Some(number),
            _ => self.unsigned()?.try_into().ok(),
        }
    }

    pub(super) fn text(self) -> Option<&'a str> {
        if let Item::Text(text) = self { Some(text) } else { None }
    }

    pub(super) fn is_true(self) -> bool {
        matches!(self, Item::Bool(true))
    }

    pub(super) fn is_null(self) -> bool {
        matches!(self, Item::Null)
    }
}
