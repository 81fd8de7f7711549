//! A module in a shared library, with a parameter.

use muster::Param;
use unicode_segmentation::UnicodeSegmentation;
use words_api::Splitter;

#[muster::module(name = "splitter", exports(Splitter))]
struct UnicodeSplitter {
    /// Shorter words are left out.
    #[param(default = 1)]
    shortest: Param<usize>,
}

impl Splitter for UnicodeSplitter {
    fn split(&self, text: &str) -> Vec<String> {
        let shortest = self.shortest.get();
        let words = text.unicode_words().filter(|word| word.chars().count() >= shortest);
        words.map(str::to_lowercase).collect()
    }
}
