// Receives banwu's frames over its WebSocket. Plain .NET, with no package to install. See docs/integrator.md.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Banwu
{
    /// <summary>One dancer, in Unity's left-handed axes.</summary>
    public sealed class Pose
    {
        public float[] Hips;       // x, y, z in metres
        public float[] Rotations;  // x, y, z, w for each bone, against its parent in the T-pose
        public float[] Channels;
    }

    public sealed class Frame
    {
        public long Seq;
        public double Clock;
        public double? Time, Beat;
        public Pose[] Dancers;
    }

    /// <summary>Keeps the latest of each message, and reconnects by itself. Read it from any thread.</summary>
    public sealed class Receiver : IDisposable
    {
        const int Version = 1;
        static readonly TimeSpan Silence = TimeSpan.FromSeconds(5), Retry = TimeSpan.FromSeconds(1);

        public volatile string[] Bones, Channels;
        public volatile int[] Parents;
        public volatile Frame Frame;
        public volatile Dictionary<string, object> State;
        public volatile string Trouble;

        readonly CancellationTokenSource stop = new CancellationTokenSource();

        public Receiver(string url = "ws://127.0.0.1:8770/ws", string token = "")
        {
            Task.Run(async () =>
            {
                while (!stop.IsCancellationRequested)
                {
                    try { await Listen(new Uri(url), token); }
                    catch (Exception error) { Trouble = error.Message; }
                    await Task.Delay(Retry);
                }
            });
        }

        public void Dispose() { stop.Cancel(); }

        async Task Listen(Uri url, string token)
        {
            using (var socket = new ClientWebSocket())
            using (var patience = CancellationTokenSource.CreateLinkedTokenSource(stop.Token))
            {
                if (token != "") socket.Options.SetRequestHeader("Authorization", "Bearer " + token);
                patience.CancelAfter(Silence);
                await socket.ConnectAsync(url, patience.Token);
                var chunk = new ArraySegment<byte>(new byte[16384]);
                var message = new MemoryStream();
                while (socket.State == WebSocketState.Open)
                {
                    patience.CancelAfter(Silence);
                    var part = await socket.ReceiveAsync(chunk, patience.Token);
                    message.Write(chunk.Array, 0, part.Count);
                    if (!part.EndOfMessage || part.MessageType != WebSocketMessageType.Binary) continue;
                    message.Position = 0;
                    Take((Dictionary<string, object>)MessagePack.Read(new BinaryReader(message)));
                    message.SetLength(0);
                }
            }
        }

        void Take(Dictionary<string, object> message)
        {
            if ((long)message["v"] > Version) throw new InvalidDataException("the box's wire format is newer");
            Trouble = null;
            switch ((string)message["type"])
            {
                case "skeleton":
                    Channels = ((object[])message["channels"]).Cast<string>().ToArray();
                    Parents = ((object[])message["parents"]).Select(Convert.ToInt32).ToArray();
                    Bones = ((object[])message["bones"]).Cast<string>().ToArray();
                    break;
                case "state":
                    State = message;
                    break;
                case "frame":
                    Frame = new Frame
                    {
                        Seq = (long)message["seq"],
                        Clock = (double)message["clock"],
                        Time = (double?)message["time"],
                        Beat = (double?)message["beat"],
                        Dancers = ((object[])message["dancers"]).Cast<Dictionary<string, object>>().Select(ToUnity).ToArray(),
                    };
                    break;
            }
        }

        static Pose ToUnity(Dictionary<string, object> dancer)
        {
            return new Pose
            {
                Hips = Floats(dancer["hips"], -1, 1, 1),
                Rotations = Floats(dancer["rotations"], 1, -1, -1, 1),
                Channels = Floats(dancer["channels"], 1),
            };
        }

        static float[] Floats(object numbers, params int[] signs)
        {
            return ((object[])numbers).Select((number, i) => Convert.ToSingle(number) * signs[i % signs.Length]).ToArray();
        }
    }

    /// <summary>As much of MessagePack as banwu sends: no binary and no extension types.</summary>
    static class MessagePack
    {
        public static object Read(BinaryReader bytes)
        {
            int tag = bytes.ReadByte();
            if (tag < 0x80 || tag >= 0xe0) return (long)(sbyte)tag;
            if (tag < 0x90) return Map(bytes, tag & 0x0f);
            if (tag < 0xa0) return List(bytes, tag & 0x0f);
            if (tag < 0xc0) return Text(bytes, tag & 0x1f);
            switch (tag)
            {
                case 0xc0: return null;
                case 0xc2: case 0xc3: return tag == 0xc3;
                case 0xca: return (double)BitConverter.ToSingle(BitConverter.GetBytes((int)BigEndian(bytes, 4)), 0);
                case 0xcb: return BitConverter.Int64BitsToDouble(BigEndian(bytes, 8));
                case 0xcc: case 0xcd: case 0xce: case 0xcf: return BigEndian(bytes, 1 << (tag - 0xcc));
                case 0xd0: case 0xd1: case 0xd2: case 0xd3:
                    int size = 1 << (tag - 0xd0), spare = 64 - 8 * size;
                    return BigEndian(bytes, size) << spare >> spare;
                case 0xd9: case 0xda: case 0xdb: return Text(bytes, BigEndian(bytes, 1 << (tag - 0xd9)));
                case 0xdc: case 0xdd: return List(bytes, BigEndian(bytes, 2 << (tag - 0xdc)));
                case 0xde: case 0xdf: return Map(bytes, BigEndian(bytes, 2 << (tag - 0xde)));
                default: throw new InvalidDataException("MessagePack tag " + tag);
            }
        }

        static long BigEndian(BinaryReader bytes, int size)
        {
            long value = 0;
            while (size-- > 0) value = value << 8 | bytes.ReadByte();
            return value;
        }

        static string Text(BinaryReader bytes, long size) { return Encoding.UTF8.GetString(bytes.ReadBytes((int)size)); }

        static object[] List(BinaryReader bytes, long count)
        {
            var list = new object[count];
            for (int i = 0; i < count; i++) list[i] = Read(bytes);
            return list;
        }

        static Dictionary<string, object> Map(BinaryReader bytes, long count)
        {
            var map = new Dictionary<string, object>();
            while (count-- > 0) map[(string)Read(bytes)] = Read(bytes);
            return map;
        }
    }
}
