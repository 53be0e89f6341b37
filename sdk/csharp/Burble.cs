// Burble's client for C#. The manual is docs/sdks.md. It keeps to C# 6 and .NET Standard 2.0, with no
// unsafe code, reflection or threads. Use a client from one thread at a time.
//
//   var audio = Burble.Client.Connect();
//   var car = audio.Start("car", new Burble.Param("rpm", 900));
//   // On each frame:
//   car.Move(x, y);
//   foreach (var note in audio.Update()) Console.WriteLine(note.Type);

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Net.Sockets;
using System.Text;

namespace Burble
{
    /// <summary>A number or text. A bool is 1 or 0.</summary>
    public struct Value
    {
        /// <summary>Null if it is a number.</summary>
        public string Text { get; private set; }
        public double Number { get; private set; }

        public static implicit operator Value(double number) => new Value { Number = number };
        public static implicit operator Value(bool flag) => new Value { Number = flag ? 1 : 0 };
        public static implicit operator Value(string text) => new Value { Text = text ?? "" };

        public override string ToString() => Text ?? Number.ToString("R", CultureInfo.InvariantCulture);
    }

    /// <summary>A param's name and value.</summary>
    public struct Param
    {
        public readonly string Name;
        public readonly Value Value;

        public Param(string name, Value value)
        {
            Name = name ?? "";
            Value = value;
        }
    }

    /// <summary>The fields are those of docs/protocols.md. What does not apply is empty, 0 or false.</summary>
    public sealed class Notification
    {
        /// <summary>As there, or "connected" or "disconnected".</summary>
        public string Type = "";
        /// <summary>Null if it is about none of this client's.</summary>
        public Instance Instance;
        /// <summary>When, on the clock of <see cref="Client.Now"/>.</summary>
        public double Heard;
        public string Id = "", Event = "", Name = "", Reason = "", Message = "", Tag = "", Verb = "", Command = "", Section = "";
        public long Frame, Due, Ticket, Piece;
        public int Bar, Beat, SectionBar, BeatsPerBar, BeatUnit;
        public double Tempo;
        public bool Child, Foreign, Forecast, Withdrawn;
        /// <summary>Those of an emit, or what follows the fields that this file knows.</summary>
        public Value[] Args = Array.Empty<Value>();
    }

    /// <summary>What is being heard now.</summary>
    public struct Position
    {
        /// <summary>From 0. The beat is that of the bar.</summary>
        public int Bar, Beat;
        /// <summary>Of the beat, from 0 up to 1.</summary>
        public double Phase;
        public double Tempo;
        public int BeatsPerBar;
        public string Section;
        public bool Paused;
    }

    /// <summary>A sound that is playing, or the listener, the globals, a bus or a snapshot.</summary>
    public sealed class Instance
    {
        readonly Client client;
        readonly Dictionary<string, Value> parameters = new Dictionary<string, Value>();
        readonly string eventName; // empty if the ID is reserved
        string pause; // the last of "pause" and "resume"

        internal readonly string Id;
        internal readonly long Order;
        internal Piece Piece;

        internal Instance(Client client, string id, long order, string eventName)
        {
            this.client = client;
            this.eventName = eventName;
            Id = id;
            Order = order;
        }

        /// <summary>False once it has been stopped, has ended or was dropped. Its methods then do nothing.</summary>
        public bool Alive { get; internal set; } = true;

        /// <summary>Where this piece of music is, or null.</summary>
        public Position? Clock => Alive ? Piece.At(client.Now) : null;

        public void Set(string name, Value value)
        {
            if (!Alive) return;
            client.Post(Begin("set").Add(name).Add(value));
            Remember(name ?? "", value);
        }

        public void Move(double x, double y, double z = 0)
        {
            if (!Alive) return;
            client.Post(Begin("move").Add(x).Add(y).Add(z));
            Remember("x", x);
            Remember("y", y);
            Remember("z", z);
        }

        public void Send(string command, params Value[] args)
        {
            if (Alive) client.Post(Begin("send").Add(command).Add(args));
        }

        /// <summary>Sends on a grid with its options, such as "bar" or "beat within 1.5".</summary>
        public void SendAt(string when, string command, params Value[] args)
        {
            if (Alive) client.Post(client.Begin("at").Add(when).Add("send").Add(Id).Add(command).Add(args));
        }

        public void Pause() => SetPause("pause");

        public void Resume() => SetPause("resume");

        /// <summary>Lets it ring out.</summary>
        public void Stop() => End(Begin("stop"));

        /// <summary>Fades it in 5 ms.</summary>
        public void StopNow() => End(Begin("stop").Add("now"));

        internal void Remember(string name, Value value) => parameters[name] = value;

        internal void Restore()
        {
            var draft = Begin("restore").Add(eventName);
            foreach (var pair in parameters) draft.Add(pair.Key).Add(pair.Value);
            client.Post(draft);
            if (pause != null) client.Post(Begin(pause));
        }

        Draft Begin(string verb) => client.Begin(verb).Add(Id);

        void SetPause(string verb)
        {
            if (Alive) client.Post(Begin(pause = verb));
        }

        void End(Draft stop)
        {
            if (!Alive) return;
            client.Post(stop);
            if (eventName != "") client.Retire(this);
        }
    }

    /// <summary>A game's connection to the daemon, over what docs/protocols.md calls a reliable session.</summary>
    public sealed class Client : IDisposable
    {
        const int PacketBytes = 1300; // of messages in a packet, which then fits an Ethernet frame
        const int Backlog = 4096; // packets that the daemon has not confirmed
        const int PacketsAnUpdate = 1024; // that are read
        const double FirstWait = 1, Timeout = 3, HelloInterval = 0.1, SyncInterval = 0.01, LongestFrame = 0.25; // seconds

        sealed class Packet
        {
            public byte[] Body = new byte[PacketBytes];
            public int Size;
            public bool More;
        }

        readonly string name, token;
        readonly double lease;
        readonly Stopwatch watch = Stopwatch.StartNew();
        readonly Draft draft = new Draft();
        readonly Reader reader = new Reader();
        readonly byte[] outgoing = new byte[8192], incoming = new byte[8192];
        readonly List<Packet> packets = new List<Packet>(); // from the serial `confirmed` on
        readonly Stack<Packet> spare = new Stack<Packet>();
        readonly Dictionary<string, Instance> instances = new Dictionary<string, Instance>(); // alive, or ringing out
        readonly List<string> cues = new List<string>(); // the tags of those that wait
        List<Notification> gathered = new List<Notification>(), handed = new List<Notification>();
        Socket socket;
        Packet open;
        Piece leader;
        bool waiting = true; // at first, with its messages held for the daemon
        bool refused;
        long attempt = DateTime.UtcNow.Ticks / 10000 % (1 << 30) + 1, key, confirmed, sent, received, count;
        double updated, silence, forecast, spoke = -HelloInterval;

        Client(string address, string name, double lease, string token)
        {
            this.name = name;
            this.lease = lease;
            this.token = token;
            Encoding.ASCII.GetBytes("#bundle\0\0\0\0\0\0\0\0\u0001").CopyTo(outgoing, 0);
            try
            {
                int colon = address.LastIndexOf(':');
                var port = ushort.Parse(address.Substring(colon + 1), CultureInfo.InvariantCulture);
                var host = System.Net.Dns.GetHostAddresses(colon > 0 ? address.Substring(0, colon).Trim('[', ']') : "127.0.0.1")[0];
                socket = new Socket(host.AddressFamily, SocketType.Dgram, ProtocolType.Udp);
                socket.Connect(host, port);
                socket.Blocking = false;
            }
            catch (Exception e) when (e is SocketException || e is FormatException || e is OverflowException || e is ArgumentException)
            {
                socket?.Close();
                socket = null;
                Complain("cannot use the address " + address + "; write HOST:PORT or PORT");
            }
        }

        /// <summary>
        /// Makes a client, whether or not there is a daemon. The environment's BURBLE_OSC overrides the address,
        /// and its BURBLE_TOKEN the token. The sounds fade after <paramref name="lease"/> seconds without an update.
        /// </summary>
        public static Client Connect(string address = "7770", string name = "game", double lease = 5, string token = null)
        {
            return new Client(Variable("BURBLE_OSC") ?? address ?? "7770", name, lease, Variable("BURBLE_TOKEN") ?? token);
        }

        static string Variable(string name)
        {
            var given = Environment.GetEnvironmentVariable(name);
            return string.IsNullOrEmpty(given) ? null : given;
        }

        public bool Connected { get; private set; }

        /// <summary>Seconds since <see cref="Connect"/>.</summary>
        public double Now => watch.Elapsed.TotalSeconds;

        /// <summary>Where the newest piece of music is, or null.</summary>
        public Position? Clock => leader.At(Now);

        public Instance Listener => Reserved("listener");

        public Instance Global => Reserved("global");

        public Instance Bus(string name) => Reserved("bus." + name);

        public Instance Snapshot(string name) => Reserved("snapshot." + name);

        /// <summary>Stop an instance when its object goes, even a oneshot: with no daemon, nothing else ends it.</summary>
        public Instance Start(string eventName, params Param[] parameters)
        {
            var instance = Add((count + 1).ToString(CultureInfo.InvariantCulture), eventName ?? "");
            foreach (var p in parameters) instance.Remember(p.Name ?? "", p.Value);
            Post(Begin("start").Add(instance.Id).Add(eventName).Add(parameters));
            return instance;
        }

        /// <summary>Plays a oneshot and forgets it.</summary>
        public void Play(string eventName, params Param[] parameters) => Post(Begin("play").Add(eventName).Add(parameters));

        /// <summary>Plays on a grid with its options, such as "bar" or "beat within 1.5".</summary>
        public void PlayAt(string when, string eventName, params Param[] parameters) =>
            Post(Begin("at").Add(when).Add("play").Add(eventName).Add(parameters));

        /// <summary>Asks for a "cue" notification on a line of the music. If that cannot come, a "dropped" does.</summary>
        public void Cue(string when, string tag)
        {
            Post(Begin("at").Add(when).Add("cue").Add(tag));
            cues.Add(tag ?? "");
            if (!Connected && !waiting) DropCues();
        }

        /// <summary>Withdraws what waits for the music under a tag.</summary>
        public void Cancel(string tag) => Post(Begin("cancel").Add(tag));

        /// <summary>Asks for beats and sections this far ahead of time, too. 0 ends that.</summary>
        public void Forecast(double seconds) => Post(Begin("forecast").Add(forecast = seconds));

        /// <summary>Sends any message, as a score writes it. It is not remembered.</summary>
        public void Line(string text) => Post(Begin("line").Add(text));

        /// <summary>
        /// Call it once a frame. It sends the frame's messages as one batch, and returns the notifications,
        /// in a list that a later update reuses.
        /// </summary>
        public List<Notification> Update()
        {
            double now = Now;
            silence += Math.Min(now - updated, LongestFrame);
            updated = now;
            for (int i = 0; i < PacketsAnUpdate && socket != null && socket.Poll(0, SelectMode.SelectRead); i++)
            {
                SocketError error;
                int size = socket.Receive(incoming, 0, incoming.Length, SocketFlags.None, out error);
                if (error == SocketError.Success && reader.Open(incoming, size)) TakePacket();
            }
            if ((Connected || waiting) && (silence > (Connected ? Timeout : FirstWait) || packets.Count > Backlog)) Reset();

            Flush();
            if (now - spoke >= (Connected ? SyncInterval : HelloInterval))
            {
                spoke = Now;
                Transmit(Connected ? Begin("sync").Add(key).Add(spoke).Add(sent).Add(received)
                    : Begin("hello").Add(name).Add(lease).Add("token").Add(token).Add("reliable").Add(attempt).Add("clock").Add(spoke));
            }
            var notes = gathered;
            gathered = handed;
            gathered.Clear();
            return handed = notes;
        }

        /// <summary>Fades the client's instances. Later calls do nothing.</summary>
        public void Close()
        {
            Flush();
            for (int i = 0; i < 3; i++) Transmit(Begin("bye").Add(key)); // if all are lost, the lease does it
            foreach (var instance in instances.Values) instance.Alive = false;
            Reset();
            gathered.Clear();
            socket?.Close();
            socket = null;
        }

        void IDisposable.Dispose() => Close();

        internal Draft Begin(string verb) => draft.Begin(verb);

        // Adds a message to this frame's batch, if there is or may soon be a daemon.
        internal void Post(Draft message)
        {
            int size = message.Size;
            if (size > Draft.MaxBytes)
            {
                Complain("a message is too long: the limit is 8000 bytes");
            }
            else if (Connected || waiting)
            {
                if (open != null && open.Size + size > PacketBytes) Seal(true);
                open = open ?? (spare.Count > 0 ? spare.Pop() : new Packet());
                if (size > open.Body.Length) open.Body = new byte[size];
                open.Size += message.CopyTo(open.Body, open.Size);
            }
        }

        // With no session, no `ended` will come to remove it.
        internal void Retire(Instance instance)
        {
            instance.Alive = false;
            if (!Connected && !waiting) instances.Remove(instance.Id);
        }

        Instance Add(string id, string eventName) => instances[id] = new Instance(this, id, ++count, eventName);

        Instance Find(string id)
        {
            Instance instance;
            return instances.TryGetValue(id, out instance) ? instance : null;
        }

        Instance Reserved(string id) => Find(id) ?? Add(id, "");

        void Complain(string message) => gathered.Add(new Notification { Type = "error", Message = message });

        void DropCues()
        {
            foreach (var tag in cues) gathered.Add(new Notification { Type = "dropped", Reason = "disconnected", Tag = tag, Verb = "cue" });
            cues.Clear();
        }

        void Seal(bool more)
        {
            if (open == null) return;
            open.More = more;
            packets.Add(open);
            open = null;
        }

        void Flush()
        {
            Seal(false);
            while (Connected && sent < confirmed + packets.Count) TransmitPacket(sent++);
        }

        void Transmit(Draft message, Packet rest = null)
        {
            int size = Reader.BundleBytes + message.CopyTo(outgoing, Reader.BundleBytes);
            if (rest != null) Buffer.BlockCopy(rest.Body, 0, outgoing, size, rest.Size);
            SocketError ignored;
            if (socket != null) socket.Send(outgoing, 0, size + (rest != null ? rest.Size : 0), SocketFlags.None, out ignored);
        }

        void TransmitPacket(long serial)
        {
            if (serial < confirmed || serial >= confirmed + packets.Count) return;
            var packet = packets[(int)(serial - confirmed)];
            Transmit(Begin("batch").Add(key).Add(serial).Add(packet.More), packet);
        }

        void Confirm(long next)
        {
            int done = (int)Math.Max(Math.Min(next, sent) - confirmed, 0);
            for (int i = 0; i < done; i++)
            {
                packets[i].Size = 0;
                spare.Push(packets[i]);
            }
            packets.RemoveRange(0, done);
            confirmed += done;
        }

        // Gives up the session and all that was on its way. The next hello opens another.
        void Reset()
        {
            if (Connected) gathered.Add(new Notification { Type = "disconnected" });
            Connected = waiting = false;
            confirmed = sent = received = 0;
            attempt++;
            packets.Clear();
            open = null;
            DropCues();
            leader = default(Piece);
            foreach (var instance in new List<Instance>(instances.Values))
            {
                instance.Piece = default(Piece);
                if (!instance.Alive) instances.Remove(instance.Id);
            }
        }

        void Restore()
        {
            var ordered = new List<Instance>(instances.Values);
            ordered.Sort((a, b) => a.Order.CompareTo(b.Order));
            foreach (var instance in ordered) instance.Restore();
            if (forecast > 0) Forecast(forecast);
        }

        void TakePacket()
        {
            if (!Connected)
            {
                TakeGreeting();
            }
            else if (reader.Type == "closed")
            {
                if (reader.Skip(1).Whole() == key) Reset();
            }
            else if (reader.Type == "sync/reply" && reader.Whole() == key)
            {
                silence = 0;
                Confirm(reader.Whole());
                while (reader.Left > 0) TransmitPacket(reader.Whole());
            }
            else if (reader.Type == "notes" && reader.Whole() == key)
            {
                for (long number = reader.Whole(); reader.NextElement(); number++)
                {
                    if (number != received) continue;
                    received++;
                    TakeNote();
                }
            }
            else if (reader.Type == "position/piece")
            {
                TakePiece();
            }
            else if (reader.Type == "position/done" && reader.Skip(1).Whole() == 0)
            {
                leader = default(Piece);
            }
        }

        void TakeGreeting()
        {
            if (reader.Type == "hello/reply")
            {
                key = reader.Skip(2).Whole();
                if (reader.Whole() != attempt) return;
                Connected = true;
                gathered.Add(new Notification { Type = "connected" });
                if (!waiting) Restore();
                waiting = false;
                silence = 0;
            }
            else if (reader.Type == "error" && !refused) // of the hello, which is said again and again
            {
                refused = true;
                TakeNote();
            }
        }

        void TakeNote()
        {
            var note = reader.NameFields();
            note.Args = reader.Rest();
            gathered.Add(note);
            if (note.Type == "cue" || note.Type == "dropped" && note.Verb == "cue") cues.Remove(note.Tag);
            var instance = note.Instance = note.Foreign ? null : Find(note.Id);
            if (instance == null || note.Child) return;
            if (note.Type == "ended" || note.Type == "dropped" && note.Ticket == 0)
            {
                instance.Alive = false;
                instances.Remove(note.Id);
            }
            else if (note.Type == "section" && !note.Forecast)
            {
                instance.Remember("section", note.Name);
                instance.Remember("bar", 0);
            }
        }

        void TakePiece()
        {
            var note = reader.NameFields();
            var piece = new Piece { Note = note, Fraction = reader.Number(), Paused = reader.Skip(2).Flag() };
            if (reader.Flag() && piece.Follows(leader)) leader = piece;
            var instance = note.Foreign || note.Child ? null : Find(note.Id);
            if (instance != null && piece.Follows(instance.Piece)) instance.Piece = piece;
        }
    }

    // Where a piece of music was, as the daemon last said.
    struct Piece
    {
        public Notification Note;
        public double Fraction;
        public bool Paused;

        public bool Follows(Piece other) => other.Note == null || Note.Frame >= other.Note.Frame;

        public Position? At(double now)
        {
            if (Note == null || Note.BeatsPerBar <= 0) return null;
            double beats = (double)Note.Bar * Note.BeatsPerBar + Note.Beat + Fraction;
            if (!Paused) beats = Math.Max(beats + (now - Note.Heard) * Note.Tempo * Note.BeatUnit / 240, 0);
            return new Position
            {
                Bar = (int)beats / Note.BeatsPerBar, Beat = (int)beats % Note.BeatsPerBar, Phase = beats % 1,
                Tempo = Note.Tempo, BeatsPerBar = Note.BeatsPerBar, Section = Note.Section, Paused = Paused,
            };
        }
    }

    // An OSC message that is being put together, in memory that is reused.
    sealed class Draft
    {
        public const int MaxBytes = 8000;
        const string Prefix = "/burble/";

        readonly byte[] tags = new byte[MaxBytes], data = new byte[MaxBytes];
        string verb;
        int tagCount, dataSize; // past the end if it is too long

        // As an element of a bundle.
        public int Size => 4 + Padded(Prefix.Length + verb.Length) + Padded(tagCount) + dataSize;

        public static int Padded(int length) => length + 4 - length % 4;

        public Draft Begin(string verb)
        {
            this.verb = verb;
            tags[0] = (byte)',';
            tagCount = 1;
            dataSize = 0;
            return this;
        }

        public Draft Add(Value value)
        {
            string text = value.Text;
            int zero = text == null ? -1 : text.IndexOf('\0');
            if (zero >= 0) text = text.Substring(0, zero);
            int at = dataSize, size = text == null ? 8 : Padded(Encoding.UTF8.GetByteCount(text));
            dataSize = (int)Math.Min((long)at + size, MaxBytes + 1);
            if (dataSize > MaxBytes) return this;
            tags[tagCount++] = (byte)(text == null ? 'd' : 's');
            Array.Clear(data, at, size);
            if (text == null) PutBits(data, at, BitConverter.DoubleToInt64Bits(value.Number), 8);
            else Encoding.UTF8.GetBytes(text, 0, text.Length, data, at);
            return this;
        }

        public Draft Add(Value[] values)
        {
            foreach (var value in values) Add(value);
            return this;
        }

        public Draft Add(Param[] parameters)
        {
            foreach (var p in parameters) Add(p.Name).Add(p.Value);
            return this;
        }

        public int CopyTo(byte[] to, int at)
        {
            int size = Size;
            Array.Clear(to, at, size - dataSize);
            PutBits(to, at, size - 4, 4);
            Encoding.ASCII.GetBytes(Prefix, 0, Prefix.Length, to, at + 4);
            Encoding.ASCII.GetBytes(verb, 0, verb.Length, to, at + 4 + Prefix.Length);
            Buffer.BlockCopy(tags, 0, to, at + size - dataSize - Padded(tagCount), tagCount);
            Buffer.BlockCopy(data, 0, to, at + size - dataSize, dataSize);
            return size;
        }

        static void PutBits(byte[] to, int at, long bits, int size)
        {
            for (; size > 0; bits >>= 8) to[at + --size] = unchecked((byte)bits);
        }
    }

    // Reads the daemon's packets: one message, or a bundle of them.
    sealed class Reader
    {
        public const int BundleBytes = 16;

        readonly List<Value> values = new List<Value>();
        readonly byte[] single = new byte[4];
        readonly string[] recent = new string[256];
        byte[] packet;
        int size, at, taken;

        public string Type { get; private set; }

        public int Left => Math.Max(values.Count - taken, 0);

        // Open and NextElement return false if there is no well-formed message.
        public bool Open(byte[] packet, int size)
        {
            this.packet = packet;
            this.size = size;
            return Decode(packet[0] == '#' ? BundleBytes + 4 : 0);
        }

        public bool NextElement() => Decode(at + 4);

        public Reader Skip(int count)
        {
            taken += count;
            return this;
        }

        public double Number() => Left > 0 ? values[taken++].Number : 0;

        public long Whole() => (long)Number();

        public bool Flag() => Number() != 0;

        public string Text() => Left > 0 ? values[taken++].Text ?? "" : "";

        public Value[] Rest() => Left > 0 ? values.GetRange(taken, Left).ToArray() : Array.Empty<Value>();

        public Notification NameFields()
        {
            var n = new Notification { Type = Type };
            bool musical = Type == "beat" || Type == "section", timed = Type == "dropped" || Type == "scheduled";
            if (Type == "error") n.Message = Text();
            n.Id = Text();
            n.Frame = Whole();
            n.Heard = Number();
            n.Event = Text();
            n.Child = Flag();
            if (Type == "ended" || Type == "dropped" || Type == "output") n.Reason = Text();
            if (Type == "output") n.Message = Text();
            if (Type == "emit" || Type == "section") n.Name = Text();
            if (musical || Type == "position/piece")
            {
                n.Bar = (int)Whole();
                n.Beat = (int)Whole();
                n.Section = Text();
                n.SectionBar = (int)Whole();
                n.Tempo = Number();
                n.BeatsPerBar = (int)Whole();
                n.BeatUnit = (int)Whole();
                n.Piece = Whole();
                n.Foreign = Flag();
            }
            if (timed || Type == "cue")
            {
                n.Tag = Text();
                n.Ticket = Whole();
            }
            if (timed)
            {
                n.Verb = Text();
                n.Command = Text();
            }
            if (musical || Type == "scheduled")
            {
                n.Forecast = Flag();
                n.Withdrawn = Flag();
                n.Due = Whole();
            }
            return n;
        }

        bool Decode(int from)
        {
            values.Clear();
            taken = 0;
            at = from + "/burble/".Length;
            Type = ReadText();
            string tags = Type == null ? null : ReadText();
            for (int i = 1; tags != null && i < tags.Length; i++)
            {
                if (!ReadValue(tags[i])) return false;
            }
            return tags != null;
        }

        bool ReadValue(char tag)
        {
            if (tag == 's')
            {
                string text = ReadText();
                values.Add(text);
                return text != null;
            }
            int width = tag == 'i' || tag == 'f' ? 4 : tag == 'h' || tag == 'd' ? 8 : 0;
            if (width == 0 || at + width > size) return false;
            long bits = 0;
            for (int i = 0; i < width; i++) bits = bits << 8 | packet[at++];
            for (int i = 0; i < 4; i++) single[BitConverter.IsLittleEndian ? i : 3 - i] = unchecked((byte)(bits >> 8 * i));
            values.Add(tag == 'd' ? BitConverter.Int64BitsToDouble(bits) : tag == 'h' ? (double)bits
                : tag == 'f' ? (double)BitConverter.ToSingle(single, 0) : BitConverter.ToInt32(single, 0));
            return true;
        }

        // The same few strings come on every frame, so it reuses them and spares the collector.
        string ReadText()
        {
            int start = at, end = at < size ? Array.IndexOf(packet, (byte)0, at, size - at) : -1;
            if (end < 0) return null;
            at += Draft.Padded(end - start);
            int slot = 0;
            for (int i = start; i < end; i++) slot = (slot * 31 + packet[i]) % recent.Length;
            string known = recent[slot];
            bool same = known != null && known.Length == end - start;
            for (int i = start; same && i < end; i++) same = packet[i] < 128 && known[i - start] == packet[i];
            return same ? known : recent[slot] = Encoding.UTF8.GetString(packet, start, end - start);
        }
    }
}
