/** The names that the console, the guests' page and the television share, in Chinese and in English. */
export const NAMES = {
  lyrical: ["抒情", "Lyrical"],
  energetic: ["劲歌", "Energetic"],
  tender: ["柔情", "Tender"],
  rock: ["摇滚", "Rock"],
  rap: ["说唱", "Rap"],

  tao: ["小桃", "Tao"],
  lan: ["小蓝", "Lan"],
  jin: ["小金", "Jin"],
  zi: ["小紫", "Zi"],
  hao: ["阿浩", "Hao"],
  kai: ["阿凯", "Kai"],
  lei: ["阿磊", "Lei"],
  mei: ["红梅", "Mei"],
  yue: ["明月", "Yue"],
  zhu: ["青竹", "Zhu"],

  "control.dancing": ["伴舞开关", "Dancing"],
  "control.avatar": ["领舞形象", "Lead dancer"],
  "control.dancers": ["舞者人数", "Dancers"],
  "control.style": ["这首歌的风格", "This song's style"],
  "control.take": ["换个跳法", "Another take"],
  "control.cheer": ["喝彩", "Cheer"],
  "control.birthday": ["生日祝福", "Birthday"],
} satisfies Record<string, [string, string]>;
