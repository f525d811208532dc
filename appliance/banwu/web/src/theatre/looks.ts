/** The avatars that come with the box, in troupes that dress alike. */
export const TROUPES = [
  ["tao", "lan", "jin", "zi"],
  ["hao", "kai", "lei"],
  ["mei", "yue", "zhu"],
];
export const LOOKS = TROUPES.flat(); // the first is the default
export const MOST_DANCERS = 7;
