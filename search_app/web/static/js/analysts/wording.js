// Opinions in words.

export const signed = (value) =>
  value
    .toLocaleString("en", {
      minimumFractionDigits: 2,
      maximumFractionDigits: 2,
      signDisplay: "exceptZero",
    })
    .replace("-", "−");

export const range = ({ low, high }) => `${signed(low)} to ${signed(high)}`;

/** "Worst" + " for service", or nothing more where the opinion is of the whole. */
export const about = ({ aspect }) => (aspect === "overall" ? "" : ` for ${aspect}`);
