/// Arithmetic on two numbers. Where the result is undefined or endless, it is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// a + b
    Add,
    /// a − b
    Subtract,
    /// a × b
    Multiply,
    /// a ÷ b
    Divide,
    /// a to the power of b
    Power,
    /// The smaller.
    Min,
    /// The larger.
    Max,
    /// What is left of a after whole multiples of b; never negative.
    Modulo,
    /// 1 where a > b, otherwise 0.
    Greater,
    /// 1 where a < b, otherwise 0.
    Less,
    /// a without its sign.
    Abs,
    /// The whole number nearest to a.
    Round,
    /// The sine of a, in degrees.
    Sine,
}

impl Operation {
    /// The result for each pair. The usual operations get loops of their own, which the compiler vectorises.
    pub(super) fn fill(self, a: &[f32], b: &[f32], results: &mut [f32]) {
        #[inline(always)]
        fn each(operation: Operation, a: &[f32], b: &[f32], results: &mut [f32]) {
            results.iter_mut().zip(a).zip(b).for_each(|((result, &a), &b)| *result = operation.apply(a, b));
        }
        match self {
            Self::Add => each(Self::Add, a, b, results),
            Self::Multiply => each(Self::Multiply, a, b, results),
            Self::Min => each(Self::Min, a, b, results),
            Self::Max => each(Self::Max, a, b, results),
            other => each(other, a, b, results),
        }
    }

    /// The result for one pair.
    #[inline]
    pub fn apply(self, a: f32, b: f32) -> f32 {
        let result = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => libm::powf(a, b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Modulo => a.rem_euclid(b),
            Self::Greater => f32::from(a > b),
            Self::Less => f32::from(a < b),
            Self::Abs => a.abs(),
            Self::Round => libm::roundf(a),
            Self::Sine => libm::sinf(a.to_radians()),
        };
        if result.is_finite() { result } else { 0.0 }
    }
}
