/** The words of the hub's card for admitting rooms, and of the room's card for its recovery code. */
import { phrasebook } from "../words";

export const words = phrasebook({
  heading: ["准入包厢", "Admit rooms"],
  hubId: ["主机编号", "This hub's id"],
  noneWaiting: ["没有包厢在等待。", "No room is waiting."],
  admit: ["准入", "Admit"],
  admitAll: ["全部准入（{count}）", "Admit all {count}"],
  returning: ["原有的包厢", "Returning rooms"],
  "returning.hint": ["它们已证明自己原来就属于本店。", "Each has proved that it belonged to this venue."],
  new: ["新包厢", "New rooms"],
  "new.hint": [
    "同一网络里的任何人都能冒充包厢。请先核对包厢电视上的核对码。",
    "Anybody on this network can pose as a room. Compare each code with the one on that room's television.",
  ],
  "new.sure": [
    "这 {count} 个核对码都和包厢电视上的一致吗？",
    "Does each of these {count} codes match the one on a room's television?",
  ],
  revoked: ["已停用的包厢", "Rooms that were shut out"],
  "revoked.hint": ["核对码显示在该包厢的控制台里。", "The code is in that room's console."],
  lost: ["{count} 个包厢在寻找另一台主机", "Rooms that look for another hub: {count}"],
  "lost.hint": [
    "如果本机替换了那台主机，请打开任意一个包厢的控制台，在“设备”页查看恢复码并输入这里，所有包厢就会回来。",
    "If this hub replaces theirs, type the recovery code from the Box tab of any one room's console. All of them then return.",
  ],
  recoveryCode: ["恢复码", "Recovery code"],
  recover: ["全部重新准入", "Admit them all again"],
  recovering: ["恢复码正确，正在准入 {count} 个包厢。", "The code is right. Rooms that are being admitted: {count}"],
  showCode: ["显示恢复码", "Show the recovery code"],
  "showCode.hint": [
    "如果本店更换了主机，请把恢复码输入新主机控制台的“门店”页。不要告诉别人。",
    "If this venue's hub has been replaced, type this code on the Venue tab of the new hub's console. Tell it to nobody else.",
  ],
});
