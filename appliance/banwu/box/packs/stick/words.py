"""What the screens and the report say, in Chinese and English."""

from typing import NamedTuple

from banwu.library.signed.install import InstallPhase
from banwu.library.signed.refusal import Reason


class Words(NamedTuple):
    zh: str
    en: str

    def of(self, **values: str) -> "Words":
        return Words(self.zh.format(**values), self.en.format(**values))

    def then(self, more: "Words") -> "Words":
        return Words(f"{self.zh}\n{more.zh}", f"{self.en}\n{more.en}")


READING = Words("正在读取 U 盘", "Reading the stick")
PHASES: dict[InstallPhase, Words] = {
    "checking": Words("正在核对动作包 {pack}", "Checking the pack {pack}"),
    "copying": Words("正在复制动作包 {pack}", "Copying the pack {pack}"),
    "trying": Words("正在试跳动作包 {pack}", "Trying a dance from {pack}"),
}
REPORTING = Words("正在自检并写入报告", "Checking the box and writing the report")

INSTALLED = Words("已安装 {pack}，下一首歌起生效", "Installed {pack}. It dances from the next song")
ALREADY = Words("本机已装有 {pack}，无需更新", "This box already has {pack}")
REFUSED = Words("未安装：{zh}", "Not installed: {en}")
REASONS: dict[Reason, Words] = {
    "unsigned": Words("动作包没有签名", "the pack is not signed"),
    "untrusted": Words("本机不信任签名所用的密钥", "this box does not trust the pack's key"),
    "altered": Words("文件损坏或被改动，请重新拷贝", "the pack is damaged or altered; copy it again"),
    "older": Words("动作包不比本机装过的新", "the pack is no newer than this box has had"),
    "newer": Words("请先升级伴舞软件", "the pack needs a newer banwu"),
    "path": Words("动作包含有不安全的路径", "the pack has an unsafe path"),
    "size": Words("动作包超过大小上限", "the pack is too large"),
    "disk": Words("本机磁盘已满或无法写入", "the box's disk is full or cannot be written"),
    "trial": Words("动作包试跳失败", "the pack does not dance"),
    "interrupted": Words("读取中断，重新插入即可继续", "reading broke off; plug it in again to carry on"),
}
OTHER_REASON = Words("本机有故障，详见报告", "the box has a fault; see the report")

TAKING_RELEASE = Words("正在核对并复制软件升级包", "Checking and copying the software release")
RELEASE_READY = Words(
    "已收到软件 {version}，尚未安装。请在控制台开始升级", "banwu {version} is ready. Start the upgrade in the console"
)
RELEASE_FOR_ROOMS = Words("已收到软件 {version}，可供各包厢使用", "banwu {version} is kept for the rooms")
RELEASE_RUNNING = Words("本机已是软件 {version}，无需升级", "This box already runs banwu {version}")
RELEASE_OLDER = Words(
    "软件 {version} 比本机的旧，未安装", "banwu {version} is older than this box's, and is not installed"
)
RELEASE_REFUSED = Words("未接收软件升级包：", "A software release was refused:")

LEAVE_IN = Words("请勿拔出 U 盘", "Leave the stick in")
PULL_OUT = Words("现在可以拔出 U 盘", "Pull the stick out now")
NO_REPORT = Words("报告未能写入 U 盘", "The report could not be written to the stick")
