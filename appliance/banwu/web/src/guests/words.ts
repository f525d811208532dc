/** Every word of the guests' page. The language is kept in the address, since a phone may deny the page storage. */
import { NAMES } from "../box/names";

const PHRASES = {
  ...NAMES,
  title: ["伴舞遥控", "Dance remote"],
  otherLanguage: ["English", "中文"],
  auto: ["自动", "Automatic"],
  noSong: ["点一首歌，她就跳起来", "Pick a song, and she will dance"],
  liveSong: ["跟着音乐即兴跳", "Dancing by ear"],
  needsSong: ["歌曲开始后就可以选", "You can choose once a song is on."],
  noControls: ["这个包厢暂时不能用手机遥控。", "This room has no controls for guests just now."],
  "sent.take": ["好，马上换个跳法", "A new dance is on its way"],
  "sent.cheer": ["喝彩已送出，看电视！", "Cheer sent. Watch the screen!"],
  "sent.birthday": ["祝福已送出，看电视！", "Wishes sent. Watch the screen!"],

  idle: ["待机", "Waiting"],
  preparing: ["编舞中", "Preparing"],
  dancing: ["伴舞中", "Dancing"],
  paused: ["已暂停", "Paused"],
  resting: ["休息中", "Resting"],
  failed: ["这首歌跳不了", "She cannot dance this song"],

  party_over: ["这一场已结束。请扫电视上的二维码。", "This party is over. Scan the code on the television."],
  not_offered: ["本店没有开放这一项。", "The venue does not offer that."],
  not_now: ["现在不行，请稍后再试。", "That cannot be done just now."],
  rate: ["点得太快了，请稍等。", "Too many taps. Wait a moment."],
  invalid: ["没有成功，请重新扫码。", "That did not work. Scan the code again."],
  missing: ["没有成功，请重新扫码。", "That did not work. Scan the code again."],
  offline: ["连不上伴舞机。请确认手机连着店里的 Wi-Fi。", "No answer. Check that this phone is on the venue's Wi-Fi."],
} satisfies Record<string, [string, string]>;

export type Phrase = keyof typeof PHRASES;

const query = new URLSearchParams(location.search);
export const chinese = (query.get("lang") ?? navigator.language).toLowerCase().startsWith("zh");

export function say(phrase: Phrase): string {
  return PHRASES[phrase][chinese ? 0 : 1];
}

export function isPhrase(text: string): text is Phrase {
  return text in PHRASES;
}

export function switchLanguage(): void {
  query.set("lang", chinese ? "en" : "zh");
  location.replace(`/?${query.toString()}`);
}
