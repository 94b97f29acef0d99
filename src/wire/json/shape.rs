//! How deep JSON text nests and how many values it has, known before a parser spends memory on it.

/// Counts as the bytes go by, and keeps none of them. It does not check that they are JSON.
#[derive(Default)]
pub(crate) struct Shape {
    /// How many arrays and objects are open.
    pub(crate) open: usize,
    pub(crate) deepest: usize,
    /// Items and fields, at every level. An empty array or object counts as if it had one.
    pub(crate) values: usize,
    pub(crate) in_string: bool,
    escaped: bool,
}

impl Shape {
    pub(crate) fn of(text: &[u8]) -> Self {
        let mut shape = Self::default();
        text.iter().for_each(|&byte| shape.push(byte));
        shape
    }

    pub(crate) fn push(&mut self, byte: u8) {
        match byte {
            _ if self.escaped => self.escaped = false,
            b'\\' if self.in_string => self.escaped = true,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' | b'[' => {
                self.open += 1;
                self.deepest = self.deepest.max(self.open);
                self.values += 1;
            }
            b'}' | b']' => self.open = self.open.saturating_sub(1),
            b',' => self.values += 1,
            _ => {}
        }
    }
}
