/** The words of the upgrade card, in Chinese and in English. */
import { phrasebook } from "../words";

export const STAGES = {
  pending: ["等待回应", "Yet to answer"],
  silent: ["失联，恢复后自动补上", "Silent; it catches up when it is back"],
  fetching: ["正在下载", "Fetching the release"],
  waiting: ["等待空闲", "Waiting until it is idle"],
  ready: ["已就绪，等待轮到它", "Waiting for its turn"],
  installing: ["正在安装，请勿断电", "Installing; leave it on"],
  done: ["已完成", "Done"],
  failed: ["失败", "Failed"],
  unable: ["暂时无法安装，会自动重试", "Unable so far; it tries again"],
  left: ["保持原版本", "Keeps its version"],
} as const;

export const words = phrasebook({
  ...STAGES,
  heading: ["软件升级", "Software upgrade"],
  noRelease: ["要升级，请把存有升级包的 U 盘插到本机上。", "To upgrade, put a stick with a release into this box."],
  upToDate: ["已是最新版本。", "There is nothing newer to install."],
  offered: ["有新版本 {version}。", "Version {version} is ready to install."],
  howInVenue: [
    "每个包厢空闲 15 分钟后才升级。一个包厢先行，成功后其余跟上，主机最后。",
    "A room upgrades after 15 idle minutes. One goes first, the rest follow if it is well, and the hub goes last.",
  ],
  howAlone: [
    "本机空闲 15 分钟后才升级，失败会自动退回原版本。",
    "The box upgrades after 15 idle minutes, and returns to this version if that fails.",
  ],
  forward: ["升级到 {version}", "Upgrade to {version}"],
  backward: ["退回 {version}", "Go back to {version}"],
  "state.first": ["一个包厢先行", "one room goes first"],
  "state.rest": ["进行中", "under way"],
  "state.finished": ["已完成", "finished"],
  "state.failed": ["未全部成功", "ended with failures"],
  "state.stopped": ["已停止", "stopped"],
  headline: ["{action}：{state}", "{action}: {state}"],
  tally: ["{count} 台中已完成 {done} 台", "{done} of {count} boxes done"],
  hurried: ["一小时内，空闲 20 秒即安装。", "For up to an hour, 20 idle seconds are enough."],
  everyBox: ["每台设备的进度", "Every box"],
  hub: ["主机", "hub"],
  first: ["先行", "goes first"],
  again: ["重新开始", "Start again"],
  hurry: ["不等 15 分钟", "Skip the 15 minutes"],
  stop: ["停止升级", "Stop"],
  earlier: ["退回旧版本", "Earlier versions"],
  sureForward: ["确定升级到 {version} 吗？", "Upgrade to {version}?"],
  sureBackward: [
    "确定退回旧版本 {version} 吗？歌曲的修改和设置都会保留。",
    "Go back to the earlier version {version}? Corrections and settings are kept.",
  ],
  sureHurry: [
    "接下来一小时内，空闲 20 秒就开始安装，屏幕上会有几分钟没有伴舞。不会打断歌曲。确定吗？",
    "For the next hour, a box installs after 20 idle seconds, and its screen is without dancers for some minutes. No song is interrupted. Go ahead?",
  ],
});
