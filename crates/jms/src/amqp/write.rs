//! Writes AMQP's types (part 1 of the specification).

/// A value to write.
#[derive(Clone, Copy)]
pub(super) enum Field<'a> {
    Null,
    Bool(bool),
    Ubyte(u8),
    Uint(u32),
    Ulong(u64),
    Byte(i8),
    Short(i16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Timestamp(i64),
    Uuid([u8; 16]),
    Binary(&'a [u8]),
    Str(&'a str),
    Symbol(&'a str),
    /// An array of symbols, each shorter than 256 bytes.
    Symbols(&'a [&'a str]),
    /// Keys and values in turn.
    Map(&'a [Field<'a>]),
    Described(u64, &'a Field<'a>),
    /// A described list, such as a performative.
    Composite(u64, &'a [Field<'a>]),
}

impl<'a> Field<'a> {
    /// A string, or null.
    pub(super) fn text(text: Option<&'a str>) -> Field<'a> {
        text.map_or(Field::Null, Field::Str)
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let mut fixed = |code, bytes: &[u8]| {
            out.push(code);
            out.extend_from_slice(bytes);
        };
        match *self {
            Field::Null => fixed(0x40, &[]),
            Field::Bool(truth) => fixed(if truth { 0x41 } else { 0x42 }, &[]),
            Field::Ubyte(number) => fixed(0x50, &[number]),
            Field::Uint(number) => fixed(0x70, &number.to_be_bytes()),
            Field::Ulong(number @ ..256) => fixed(0x53, &[number as u8]),
            Field::Ulong(number) => fixed(0x80, &number.to_be_bytes()),
            Field::Byte(number) => fixed(0x51, &number.to_be_bytes()),
            Field::Short(number) => fixed(0x61, &number.to_be_bytes()),
            Field::Int(number) => fixed(0x71, &number.to_be_bytes()),
            Field::Long(number) => fixed(0x81, &number.to_be_bytes()),
            Field::Float(number) => fixed(0x72, &number.to_be_bytes()),
            Field::Double(number) => fixed(0x82, &number.to_be_bytes()),
            Field::Timestamp(millis) => fixed(0x83, &millis.to_be_bytes()),
            Field::Uuid(bytes) => fixed(0x98, &bytes),
            Field::Binary(bytes) => write_sized(0xa0, bytes, out),
            Field::Str(text) => write_sized(0xa1, text.as_bytes(), out),
            Field::Symbol(text) => write_sized(0xa3, text.as_bytes(), out),
            Field::Symbols(symbols) => write_compound(0xf0, symbols.len(), out, |out| {
                out.push(0xa3);
                for symbol in symbols {
                    out.push(symbol.len() as u8);
                    out.extend_from_slice(symbol.as_bytes());
                }
            }),
            Field::Map(items) => write_items(0xd1, items, out),
            Field::Described(descriptor, value) => {
                write_descriptor(descriptor, out);
                value.write(out);
            }
            Field::Composite(descriptor, fields) => {
                write_descriptor(descriptor, out);
                let last = fields.iter().rposition(|field| !matches!(field, Field::Null));
                write_items(0xd0, &fields[..last.map_or(0, |last| last + 1)], out);
            }
        }
    }
}

fn write_descriptor(descriptor: u64, out: &mut Vec<u8>) {
    out.push(0);
    Field::Ulong(descriptor).write(out);
}

/// `code` is that of the form whose size is one byte.
fn write_sized(code: u8, bytes: &[u8], out: &mut Vec<u8>) {
    match u8::try_from(bytes.len()) {
        Ok(size) => out.extend([code, size]),
        Err(_) => {
            out.push(code + 0x10);
            out.extend((bytes.len() as u32).to_be_bytes());
        }
    }
    out.extend_from_slice(bytes);
}

fn write_items(code: u8, items: &[Field], out: &mut Vec<u8>) {
    write_compound(code, items.len(), out, |out| items.iter().for_each(|item| item.write(out)));
}

fn write_compound(code: u8, count: usize, out: &mut Vec<u8>, content: impl FnOnce(&mut Vec<u8>)) {
    out.extend([code, 0, 0, 0, 0]);
    let start = out.len();
    out.extend((count as u32).to_be_bytes());
    content(out);
    let size = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&size.to_be_bytes());
}
