// Runs the commands of driver_test.go on the C# SDK.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Burble;

static class Driver
{
    static readonly Client audio = Client.Connect(name: "scenario", lease: 60);
    static readonly List<Instance> instances = new List<Instance> { null };

    static void Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        Console.InputEncoding = Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        for (string line; (line = Console.ReadLine()) != null; Console.WriteLine(".")) Run(line.Split('\t'));
        audio.Close();
    }

    static Value ValueOf(string word)
    {
        double number;
        return double.TryParse(word, out number) ? (Value)number : word;
    }

    static Param[] Params(string[] w, int at) => w.Length > at ? new[] { new Param(w[at], ValueOf(w[at + 1])) } : new Param[0];

    static void Print(params object[] fields) =>
        Console.WriteLine(string.Join("\t", fields.Select(f => f is bool ? f.ToString().ToLower() : f.ToString())));

    static void Run(string[] w)
    {
        Func<Instance> instance = () => instances[int.Parse(w[1])];
        switch (w[0])
        {
            case "start": instances.Add(audio.Start(w[1], Params(w, 2))); break;
            case "listener": instances.Add(audio.Listener); break;
            case "bus": instances.Add(audio.Bus(w[1])); break;
            case "play": audio.Play(w[1], Params(w, 2)); break;
            case "play_at": audio.PlayAt(w[1], w[2], Params(w, 3)); break;
            case "cue": audio.Cue(w[1], w[2]); break;
            case "cancel": audio.Cancel(w[1]); break;
            case "forecast": audio.Forecast(double.Parse(w[1])); break;
            case "line": audio.Line(w[1]); break;
            case "set": instance().Set(w[2], ValueOf(w[3])); break;
            case "move": instance().Move(double.Parse(w[2]), double.Parse(w[3]), double.Parse(w[4])); break;
            case "send": instance().Send(w[2], w.Skip(3).Select(ValueOf).ToArray()); break;
            case "send_at": instance().SendAt(w[2], w[3], w.Skip(4).Select(ValueOf).ToArray()); break;
            case "pause": instance().Pause(); break;
            case "resume": instance().Resume(); break;
            case "stop": instance().Stop(); break;
            case "stop_now": instance().StopNow(); break;
            case "alive": Print(instance().Alive); break;
            case "connected": Print(audio.Connected); break;
            case "clock": PrintClock(instance() != null ? instance().Clock : audio.Clock); break;
            case "update": audio.Update().ForEach(PrintNote); break;
            default: throw new ArgumentException(w[0]);
        }
    }

    static void PrintClock(Position? clock)
    {
        var c = clock.GetValueOrDefault();
        if (clock != null) Print(c.Bar, c.Beat, c.Phase, c.Tempo, c.BeatsPerBar, c.Section, c.Paused);
    }

    static void PrintNote(Notification n)
    {
        object[] fields = { n.Type, instances.IndexOf(n.Instance), n.Heard - audio.Now, n.Forecast, n.Name, n.Reason, n.Tag, n.Message };
        Print(fields.Concat(n.Args.Cast<object>()).ToArray());
    }
}
