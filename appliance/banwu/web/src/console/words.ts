/** Every word of the console, in Chinese and in English. The box words its own refusals and problems. */
import { NAMES } from "../box/names";
import type { Explanation, Words } from "../box/schema";
import { ROOM_PHRASES } from "./venue/words";

const PHRASES = {
  ...NAMES,
  ...ROOM_PHRASES,
  title: ["伴舞控制台", "banwu console"],
  otherLanguage: ["English", "中文"],
  show: ["演出", "Show"],
  library: ["曲库", "Library"],
  box: ["设备", "Box"],
  venue: ["门店", "Venue"],
  browserFault: ["此浏览器出错", "This browser has failed"],
  offline: ["连不上伴舞机。请检查它的电源和手机的网络。", "The box does not answer. Check its power, and this phone's network."],
  shut_out: [
    "这部手机已被停用，不能再操作伴舞机。如需继续使用，请重新配对。",
    "This phone has been shut out, and can no longer control the box. To use it again, pair it again.",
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
  restingSwitchedOff: ["“伴舞”开关已关闭。", "Dancing is switched off."],
  restingBarred: ["这首歌在不伴舞名单里。", "This song is on the list of songs that are never danced."],
  queue: ["已点歌曲", "Queue"],
  emptyQueue: ["还没有点歌", "Nothing is queued"],
  move: ["动作", "Move"],

  styles: ["舞蹈风格", "Dance styles"],
  lastStyle: ["至少要保留一种风格", "At least one style must stay on"],
  styleForced: [
    "伴舞机的设置文件让所有歌曲都跳“{style}”。要改变，请找技术员。",
    "The box's settings file makes every song dance as {style}. A technician can change that.",
  ],
  danceSwitch: ["伴舞", "Dancing"],
  dancers: ["舞者人数", "Dancers"],
  avatar: ["领舞形象", "Lead avatar"],
  party: ["客人遥控", "Guests' remote"],
  "party.waiting": ["还没有客人扫码。", "No guest has scanned the code yet."],
  "party.on": ["客人已扫码。无人操作 {minutes} 分钟后本场结束。", "A party is on. With no tap, it ends in {minutes} min."],
  "party.unreachable": ["伴舞机没有联网，客人的手机连不上。请插好网线。", "No phone can reach the box. Join it to the network."],
  "party.chosen": ["本场由客人决定：{choices}", "The guests have chosen, for this party: {choices}"],
  "party.switchedOn": ["开", "on"],
  "party.switchedOff": ["关", "off"],
  "party.end": ["结束本场", "End the party"],
  "party.sure": [
    "包厢将恢复默认设置，客人要重新扫码。确定吗？",
    "The room goes back to its settings, and guests must scan again. End it?",
  ],
  "party.offered": ["客人可以使用", "Guests may use"],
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
  previousTake: ["上一版", "Previous take"],
  undo: ["撤销", "Undo"],
  undoWhat: ["撤销：{what}", "Undo: {what}"],
  firstTake: ["恢复第一版", "First take"],
  style: ["风格", "Style"],
  auto: ["自动", "Automatic"],
  tempo: ["速度", "Tempo"],
  tempoInBpm: ["速度（拍/分）", "Tempo (BPM)"],
  bpm: ["拍/分", "BPM"],
  meter: ["拍号", "Meter"],
  downbeat: ["小节起点", "Downbeat"],
  styleOff: [
    "“{asked}”在演出页里关掉了，所以现在跳“{danced}”。重新打开后即生效。",
    "{asked} is switched off on the Show tab, so this song dances as {danced} until it is on again.",
  ],
  tempoRange: [
    "速度应是 {slowest} 到 {fastest} 之间的数字。",
    "A tempo is a number from {slowest} to {fastest}.",
  ],
  tempoFollowsBeats: [
    "填的是 {asked}，实际跳 {danced}：舞步要踩在听得到的拍子上，这是最接近的速度。",
    "You asked for {asked}, and it dances at {danced}: the steps keep to beats that can be heard, and these are the nearest.",
  ],
  noBeat: [
    "这首歌听不出稳定的拍子，所以速度不起作用。",
    "No steady beat can be heard in this song, so the tempo has no effect.",
  ],
  half: ["减半", "Half"],
  double: ["加倍", "Double"],
  sections: ["段落", "Sections"],
  sectionStart: ["开始（分:秒）", "Start (minutes:seconds)"],
  addSection: ["在预览位置分段", "Split at the preview"],
  saveSections: ["保存段落", "Save sections"],
  discard: ["放弃修改", "Discard edits"],
  unsaved: ["段落的修改还没有保存。", "These edits are not saved yet."],
  sureDiscard: ["段落的修改还没有保存，要放弃吗？", "Your edits of the sections are not saved. Discard them?"],
  sectionsChangedMeanwhile: [
    "别人刚刚改过段落。保存会覆盖对方的修改；放弃修改可以看到对方的。",
    "Somebody else has changed the sections meanwhile. Saving replaces theirs, and discarding your edits shows them.",
  ],
  sectionThere: [
    "已经有一段从这里开始了。请先把预览拖到别处。",
    "A section starts there already. Move the preview first.",
  ],
  wrongStart: [
    "“{typed}”不是这首歌里的时间。请按“分:秒”填写，并且早于 {end}。",
    "“{typed}” is no time in this song. Write minutes:seconds, before {end}.",
  ],
  sectionsMoved: [
    "段落只能从小节线开始，已移到最近的一条：{moves}",
    "Sections start on bar lines, so these have moved to the nearest: {moves}",
  ],
  sectionsMerged: [
    "有的段落不足一个小节，已并入相邻的段落。",
    "A section that is shorter than a bar has been joined to its neighbour.",
  ],
  introAdded: [
    "第一个标出的段落之前的部分，按前奏来跳。",
    "What comes before the first marked section is danced as an intro.",
  ],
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
  starterPack: ["自带动作", "starter"],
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
  "barredBy.name": [
    "不伴舞名单里有这首歌的名称，这里无法关闭。要恢复伴舞，请找技术员。",
    "The list of songs that are never danced has this song's name. Only a technician can take it off.",
  ],
  "barredBy.sound": [
    "这首歌听起来就是不伴舞名单里的另一份录音，所以也不跳。",
    "It sounds like another recording that is never danced, so it is not danced either.",
  ],
  forget: ["忘掉这首歌", "Forget this song"],
  sureForget: ["再完整听到一遍，会重新学。确定忘掉吗？", "It is learnt anew if it is played again. Forget it?"],
  health: ["运行状态", "Health"],
  healthy: ["一切正常", "All is well"],
  version: ["软件版本", "Version"],
  uptime: ["已运行", "Up for"],
  hours: ["小时", "h"],
  fps: ["每秒帧数", "Frame rate"],
  memory: ["内存占用", "Memory"],
  disk: ["磁盘剩余", "Free disk"],
  screens: ["已连接屏幕", "Screens"],
  pair: ["配对设备", "Pair a device"],
  showCode: ["给手机显示二维码", "Show a QR code for a phone"],
  pairHint: ["用同一网络里的手机扫码，只能用一次。", "Scan it with a phone on the same network. It works once."],
  pairScreen: ["配对另一块屏幕", "Pair another screen"],
  pairScreenHint: [
    "在那块屏幕上扫码或打开下面的地址，只能用一次。",
    "On that screen, scan it or open this address. It works once.",
  ],
  codeUsed: ["二维码已使用，设备已配对。", "The code has been used, and the device is paired."],
  codeExpired: ["二维码已过期，请重新显示一个。", "The code has expired. Show a new one."],
  deviceName: ["设备名称（可不填）", "Name of the device (optional)"],
  pairedDevices: ["已配对的设备", "Paired devices"],
  "role.operator": ["操作员", "Operator"],
  "role.screen": ["屏幕", "Screen"],
  "role.room": ["包厢", "Room"],
  "role.monitor": ["只读监控", "Reads the metrics"],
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
} satisfies Record<string, [string, string]>;

export type Phrase = keyof typeof PHRASES;
export const chinese = (
  new URLSearchParams(location.search).get("lang") ??
  localStorage.getItem("lang") ??
  navigator.language
)
  .toLowerCase()
  .startsWith("zh");

/** The `say` of a table of phrases, each in Chinese and in English. A phrase may have places for values: `{style}`. */
export function phrasebook<Name extends string>(phrases: Record<Name, readonly [string, string]>) {
  return (phrase: Name, values?: Record<string, string | number>): string => {
    const words = phrases[phrase][chinese ? 0 : 1];
    return values ? words.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name])) : words;
  };
}

export const sayWith = phrasebook<Phrase>(PHRASES);

export function say(phrase: Phrase): string {
  return sayWith(phrase);
}

/** For a name from another box, which may run a later release. `prefix` goes before the name in its phrase's key. */
export function sayIfKnown(name: string, prefix = ""): string {
  const phrase = prefix + name;
  return Object.keys(PHRASES).includes(phrase) ? say(phrase as Phrase) : name;
}

/** The box's own words in the reader's language, begun as a sentence. */
export function inLanguage({ zh, en }: Words): string {
  return chinese ? zh : en.charAt(0).toUpperCase() + en.slice(1);
}

/** What is wrong, and then what to do. */
export function inWords({ what, fix }: Explanation): string {
  const sentence = inLanguage(what).replace(/[.。]$/, "") + (chinese ? "。" : ". ");
  return (sentence + (fix ? inLanguage(fix) : "")).trim();
}

export function switchLanguage(): void {
  localStorage.setItem("lang", chinese ? "en" : "zh");
  history.replaceState(null, "", location.pathname + location.hash); // a language in the address would outrank it
  location.reload();
}
