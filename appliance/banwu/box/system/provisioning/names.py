"""What each answer may be called, in English and in Chinese."""

import difflib
import re

from banwu.chinese import simplified
from banwu.messages import Message
from banwu.text import letters, plain, vocabulary

# The first of an answer's other names is its usual Chinese one. Traditional characters are read as simplified ones.
OTHER_NAMES = {
    "format": "格式",
    "room": "包厢 包厢名 包厢名称 包厢号 包房 包房名 包房号 包间 房间 房间名 房间号 房号 room_name room_number rooms",
    "songs": "歌曲目录 歌库 曲库 歌曲 song_folder song_folders",
    "user": "账号 帐号 用户 用户名 共享账号 username",
    "password": "密码 共享密码",
    "share_options": "挂载选项 共享选项",
    "player": "播放器 点歌机",
    "listen": "声音输入 声卡",
    "numbers": "歌单 歌曲编号表 编号表 number_list song_list",
    "prefix": "路径前缀 前缀 路径映射 prefixes",
    "offset": "画面延迟 延迟 偏移 offset_ms",
    "quiet_hours": "分析时段 空闲时段",
    "never_dance": "不伴舞 禁舞",
    "is_hub": "是中心主机 作为中心主机 是否中心主机",
    "hub": "中心主机 中心主机地址",
    "hub_id": "中心主机编号 主机编号 中心主机ID",
    "hub_token": "口令 中心主机口令 包厢口令",
    "phones": "手机 允许手机 手机连接",
    "guests": "客人遥控 客人",
    "wifi_name": "WiFi名称 WiFi名 无线名称 无线网络 wifi ssid",
    "wifi_password": "WiFi密码 无线密码",
    "kiosk": "本机屏幕 本机显示",
    "backdrop": "背景",
    "grabber_sound": "采集卡声音",
    "lights": "灯光节点 灯光",
    "lamps": "灯具 fixtures",
    "key": "动作公钥 公钥 动作包公钥 keys",
    "software_key": "软件公钥 软体公钥 升级公钥 software_keys",
}
REPEATED = ("songs", "prefix", "never_dance", "lights", "lamps", "key", "software_key")
SECRET = ("password", "hub_token", "wifi_password")
_NAMES = {letters(word): name for word, name in vocabulary(OTHER_NAMES).items()}
_SPELLINGS = {letters(word): word for word in vocabulary(OTHER_NAMES)}


def name_of(typed: str) -> str | None:
    """Capitals, spaces, signs and a note in brackets make no difference: "Offset (ms)" is `offset`."""
    without_note = re.sub(r"\(.*\)", "", plain(typed[:80]))
    return _NAMES.get(simplified(letters(without_note)))


def chinese_name(name: str) -> str:
    return OTHER_NAMES[name].split()[0]


def unknown_name(typed: str) -> Message:
    """It does not quote what was typed, which may be a password."""
    near = difflib.get_close_matches(simplified(letters(typed[:80])), _SPELLINGS, 1)
    if near:
        return Message("answer_misspelt", near=_SPELLINGS[near[0]])
    chinese = "、".join(map(chinese_name, OTHER_NAMES))
    return Message("answer_unknown", english=", ".join(OTHER_NAMES), chinese=chinese)
