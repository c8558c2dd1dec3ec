use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Takes one of `all` by its name, which help and completions then list.
pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    all: [T; N],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let named = move |text: String| all.into_iter().find(|&each| name(each).eq_ignore_ascii_case(&text));
    PossibleValuesParser::new(all.map(name)).try_map(move |text| named(text).ok_or("it is none of them"))
}
