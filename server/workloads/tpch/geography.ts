export const REGIONS = ["AFRICA", "AMERICA", "ASIA", "EUROPE", "MIDDLE EAST"];

/** Five to a region, in the order of the regions. A nation's key is its place in this list. */
export const NATIONS = [
  ...["ALGERIA", "ETHIOPIA", "KENYA", "MOROCCO", "MOZAMBIQUE"],
  ...["ARGENTINA", "BRAZIL", "CANADA", "PERU", "UNITED STATES"],
  ...["CHINA", "INDIA", "INDONESIA", "JAPAN", "VIETNAM"],
  ...["FRANCE", "GERMANY", "ROMANIA", "RUSSIA", "UNITED KINGDOM"],
  ...["EGYPT", "IRAN", "IRAQ", "JORDAN", "SAUDI ARABIA"],
];
