/** Every word of the console, in Chinese and in English. */
const PHRASES = {
  title: ["伴舞控制台", "banwu console"],
  otherLanguage: ["English", "中文"],
  show: ["演出", "Show"],
  library: ["曲库", "Library"],
  box: ["设备", "Box"],
  browserFault: ["此浏览器出错", "This browser has failed"],
  offline: ["连不上伴舞机。请检查它的电源和手机的网络。", "The box does not answer. Check its power, and this phone's network."],
  token: [
    "这部手机还未配对。请在已配对的设备上打开“设备 → 配对手机”，再扫码。",
    "This phone is not paired. On the box or a paired phone, open Box → Pair a phone, and scan the code.",
  ],
  shut_out: [
    "这部手机已被停用，不能再操作伴舞机。如需继续使用，请重新配对。",
    "This phone has been shut out, and can no longer control the box. To use it again, pair it again.",
  ],
  devices: [
    "伴舞机的配对记录无法读取，其他设备暂时都不能连接。请技术员执行 banwu doctor。",
    "The box cannot read its list of devices, so it lets none in. Ask a technician to run banwu doctor.",
  ],
  conflict: [
    "别人刚刚改过这里，你的修改没有保存。请先看看最新的内容，再改一次。",
    "Somebody else has changed this meanwhile, so your change was not saved. Look at theirs, then try again.",
  ],
  not_stored: [
    "伴舞机写不进磁盘，这次修改没有生效。请让技术员检查磁盘。",
    "The box could not write to its disk, so this change was not made. Ask a technician to check the disk.",
  ],
  backdrop: ["背景", "Backdrop"],
  "backdrop.auto": ["自动", "Automatic"],
  "backdrop.stage": ["舞台", "Full stage"],
  "backdrop.grabber": ["HDMI 采集卡", "HDMI grabber"],
  "backdrop.song": ["歌曲自带的画面", "The song's video"],
  "backdrop.pikaraoke": ["PiKaraoke", "PiKaraoke"],
  "backdrop.mpv": ["mpv", "mpv"],
  whichGrabber: [
    "哪一个是采集卡？选中后，它的画面会出现在电视上。",
    "Which of these is the grabber? Its picture goes onto the television.",
  ],
  dancer_across: ["左右位置", "Left to right"],
  dancer_lift: ["上下位置", "Down to up"],
  dancer_size: ["大小", "Size"],
  placementHint: [
    "看着电视调整，让舞者避开歌词。有视频时只显示站得下的舞者，越靠中间站得越多。",
    "Watch the television, and keep the dancers out of the words. Over a video, only as many show as fit; more fit near the middle.",
  ],
  unanswered: [
    "伴舞机没有回应，这次修改可能没有保存。恢复连接后请再看一眼。",
    "The box did not answer, so this change may not be saved. Check it when the box is back.",
  ],
  "change.pending": ["正在保存…", "Saving…"],
  "change.saved": ["已保存", "Saved"],
  "change.failed": ["没有保存", "Not saved"],
  close: ["关闭", "Close"],
  remove: ["移除", "Remove"],

  nowPlaying: ["正在播放", "Now playing"],
  nothingPlaying: ["没有歌曲在播放", "Nothing is playing"],
  unknownSong: ["一首还不认识的歌", "A song that the box does not know"],
  idle: ["待机", "Idle"],
  preparing: ["编舞中", "Preparing"],
  dancing: ["伴舞中", "Dancing"],
  paused: ["已暂停", "Paused"],
  resting: ["休息中", "Resting"],
  failed: ["失败", "Failed"],
  ready: ["已就绪", "Ready"],
  queue: ["已点歌曲", "Queue"],
  emptyQueue: ["还没有点歌", "Nothing is queued"],
  move: ["动作", "Move"],

  styles: ["舞蹈风格", "Dance styles"],
  lyrical: ["抒情", "Lyrical"],
  energetic: ["劲歌", "Energetic"],
  tender: ["柔情", "Tender"],
  rock: ["摇滚", "Rock"],
  rap: ["说唱", "Rap"],
  lastStyle: ["至少要保留一种风格", "At least one style must stay on"],
  styleForced: [
    "伴舞机的设置文件让所有歌曲都跳“{style}”。要改变，请找技术员。",
    "The box's settings file makes every song dance as {style}. A technician can change that.",
  ],
  danceSwitch: ["伴舞", "Dancing"],
  dancers: ["舞者人数", "Dancers"],
  avatar: ["领舞形象", "Lead avatar"],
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
  addAvatar: ["添加 VRM 形象…", "Add a VRM avatar…"],
  removeAvatar: ["删除", "Delete"],
  sure: ["删除后无法恢复，确定吗？", "This cannot be undone. Delete it?"],
  sync: ["音画同步", "Sync"],
  syncTest: ["响声与闪光测试", "Click and flash test"],
  syncHint: [
    "看着大屏幕：闪光比响声晚就向右拖，早就向左拖。",
    "Watch the big screen. If the flash is later than the click, slide right; if earlier, slide left.",
  ],

  search: ["搜索歌名、歌手或拼音", "Search by title, artist or pinyin"],
  songs: ["歌曲数", "Songs"],
  noSongs: ["没有找到歌曲", "No songs found"],
  more: ["显示更多", "Show more"],
  play: ["播放预览", "Play preview"],
  pause: ["暂停", "Pause"],
  position: ["进度", "Position"],
  enqueue: ["点歌", "Add to queue"],
  queued: ["已点歌", "Queued"],
  take: ["版本", "Take"],
  anotherTake: ["换一版舞蹈", "Another take"],
  firstTake: ["恢复第一版", "First take"],
  style: ["风格", "Style"],
  auto: ["自动", "Automatic"],
  tempo: ["速度（拍/分）", "Tempo (BPM)"],
  half: ["减半", "Half"],
  double: ["加倍", "Double"],
  sections: ["段落", "Sections"],
  sectionStart: ["开始（秒）", "Start (seconds)"],
  addSection: ["在预览位置分段", "Split at the preview"],
  saveSections: ["保存段落", "Save sections"],
  saved: ["已保存", "Saved"],
  intro: ["前奏", "Intro"],
  verse: ["主歌", "Verse"],
  chorus: ["副歌", "Chorus"],
  bridge: ["桥段", "Bridge"],
  interlude: ["间奏", "Interlude"],
  outro: ["尾奏", "Outro"],

  precompute: ["曲库预分析", "Precompute"],
  scanning: ["正在查找歌曲", "Looking for songs"],
  "precompute.working": ["正在分析", "Working"],
  "precompute.done": ["全部完成", "Done"],
  "precompute.waiting": ["等待空闲时段或磁盘空间", "Waiting for the quiet hours or for disk space"],
  "precompute.hub": ["由主机分析", "The hub does this"],
  "precompute.off": ["已关闭", "Switched off"],
  minutesLeft: ["分钟后完成", "min left"],
  failures: ["无法分析的歌曲", "Failed songs"],
  noFailures: ["没有", "None"],
  pack: ["动作包", "Motion pack"],
  moves: ["个动作", "moves"],
  soundInput: ["声音输入", "Sound input"],
  level: ["电平", "Level"],
  notConnected: ["未连接", "not connected"],
  silent: ["无声", "silent"],
  clipping: ["削波（音量过大）", "clipping"],
  humming: ["有交流声", "humming"],
  "ear.idle": ["没有音乐", "no music"],
  "ear.live": ["正在即兴跟跳", "following the music live"],
  "ear.known": ["已认出这首歌", "the song is recognised"],
  learntByEar: ["听学的歌", "Learnt by ear"],
  learntHint: ["没有保存任何声音，所以预览只有节拍声。", "No sound was kept, so the preview plays only its beats."],
  songName: ["歌手 - 歌名", "Artist - Title"],
  neverDance: ["这首歌不伴舞", "Never dance this song"],
  barredByName: ["设置里的 never_dance 按名称禁止了这首歌", "The never_dance setting bars this song by its name"],
  forget: ["忘掉这首歌", "Forget this song"],
  sureForget: ["再完整听到一遍，会重新学。确定忘掉吗？", "It is learnt anew if it is played again. Forget it?"],
  health: ["运行状态", "Health"],
  healthy: ["一切正常", "All is well"],
  version: ["软件版本", "Version"],
  uptime: ["已运行", "Up for"],
  hours: ["小时", "h"],
  fps: ["每秒帧数", "Frames a second"],
  memory: ["内存占用", "Memory"],
  disk: ["磁盘剩余", "Free disk"],
  screens: ["已连接屏幕", "Screens"],
  pair: ["配对手机", "Pair a phone"],
  showCode: ["显示二维码", "Show a QR code"],
  pairHint: ["用同一网络里的手机扫码，只能用一次。", "Scan it with a phone on the same network. It works once."],
  pairScreen: ["给另一块屏幕用的地址", "Or, for a stage on another screen"],
  deviceName: ["设备名称（可不填）", "Name of the device (optional)"],
  pairedDevices: ["已配对的设备", "Paired devices"],
  "role.operator": ["操作员", "Operator"],
  "role.screen": ["屏幕", "Screen"],
  "role.room": ["包厢", "Room"],
  "role.master": ["全部权限", "Full access"],
  boxToken: ["伴舞机的口令", "The box's token"],
  thisDevice: ["当前设备", "This device"],
  lastUsed: ["最近使用", "Last used"],
  neverUsed: ["从未使用", "Never used"],
  shutOut: ["停用", "Shut out"],
  sureShutOut: ["停用后要重新配对才能使用，确定吗？", "It must be paired again to come back. Shut it out?"],
  sureShutOutToken: [
    "所有使用这个口令的包厢、播放器和屏幕都会断开，确定吗？",
    "Every room, player and screen that uses the token will be cut off. Shut it out?",
  ],
  loopback: [
    '手机连不到这台伴舞机：请联网，并在设置文件里写上 network.host = "0.0.0.0"。',
    'No phone can reach this box: join a network, and set network.host = "0.0.0.0" in its settings file.',
  ],
} satisfies Record<string, [string, string]>;

// The box explains itself in English. A Chinese reader gets the gist first, and then the box's own words.
const GISTS: [RegExp, string][] = [
  [/is empty/, "文件是空的"],
  [/is silent/, "没有声音"],
  [/has no audio|no audio in it/, "没有可用的音轨"],
  [/not audio or video/, "不是能解码的音频或视频"],
  [/damaged/, "文件已损坏"],
  [/longer than/, "时间太长"],
  [/cannot be read/, "无法读取"],
  [/VRM/, "不是可用的 VRM 形象"],
  [/^folder$/, "找不到歌曲文件夹：请检查硬盘或网络共享"],
  [/^disk$/, "磁盘空间不足或无法写入"],
  [/^catalogue$/, "曲库数据库出错"],
  [/^settings$/, "设置文件有误或无法保存"],
  [/^decisions$/, "歌曲修正的存档出过问题：请检查磁盘"],
  [/^dance$/, "有歌曲只能跳简单的舞步"],
  [/^devices$/, "已配对设备的列表损坏"],
  [/^player$/, "连不上点歌播放器"],
  [/^sound$/, "声音输入有问题"],
  [/^hub$/, "连不上主机"],
  [/^worker$/, "分析进程出错"],
  [/^pack$/, "动作包有问题"],
  [/^frames$/, "画面帧率过低"],
];

export type Phrase = keyof typeof PHRASES;
export const chinese = (
  new URLSearchParams(location.search).get("lang") ??
  localStorage.getItem("lang") ??
  navigator.language
)
  .toLowerCase()
  .startsWith("zh");

export function say(phrase: Phrase): string {
  return PHRASES[phrase][chinese ? 0 : 1];
}

/** A phrase with places for values, such as `{style}`. */
export function sayWith(phrase: Phrase, values: Record<string, string | number>): string {
  return say(phrase).replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}

/** One of the box's messages, led by its gist for a Chinese reader. `code` picks the gist where there is one. */
export function explain(message: string, code = message): string {
  const gist = chinese && GISTS.find(([pattern]) => pattern.test(code))?.[1];
  return gist ? `${gist}（${message}）` : message;
}

export function switchLanguage(): void {
  localStorage.setItem("lang", chinese ? "en" : "zh");
  history.replaceState(null, "", location.pathname + location.hash); // a language in the address would outrank it
  location.reload();
}
