// Put this on a humanoid that stands in its T-pose, facing +Z, with no animator controller. See docs/integrator.md.
using System;
using UnityEngine;

public class BanwuDancer : MonoBehaviour
{
    const float BanwuHipHeight = 0.9f;

    public string url = "ws://127.0.0.1:8770/ws";
    public string token = "";
    public int dancer = 0;

    Banwu.Receiver receiver;
    Transform[] bones;
    Quaternion[] rest, turned;
    float scale;

    void OnEnable() { receiver = new Banwu.Receiver(url, token); }

    void OnDisable() { receiver.Dispose(); }

    void LateUpdate()
    {
        var frame = receiver.Frame;
        if (frame == null || receiver.Bones == null || dancer >= frame.Dancers.Length) return;
        if (bones == null) Bind(receiver.Bones);
        var pose = frame.Dancers[dancer];
        var r = pose.Rotations;
        // Turns are summed from the hips down, so a bone that the avatar lacks still turns its children,
        // and the avatar's own bone axes don't matter.
        for (int i = 0; i < bones.Length; i++)
        {
            var parent = receiver.Parents[i] < 0 ? transform.rotation : turned[receiver.Parents[i]];
            turned[i] = parent * new Quaternion(r[4 * i], r[4 * i + 1], r[4 * i + 2], r[4 * i + 3]);
            if (bones[i] != null) bones[i].rotation = turned[i] * rest[i];
        }
        bones[0].position = transform.TransformPoint(new Vector3(pose.Hips[0], pose.Hips[1], pose.Hips[2]) * scale);
    }

    void Bind(string[] names)
    {
        var animator = GetComponent<Animator>();
        bones = Array.ConvertAll(names, bone => animator.GetBoneTransform((HumanBodyBones)Enum.Parse(typeof(HumanBodyBones), bone, true)));
        rest = Array.ConvertAll(bones, bone => bone == null ? Quaternion.identity : Quaternion.Inverse(transform.rotation) * bone.rotation);
        turned = new Quaternion[names.Length];
        scale = transform.InverseTransformPoint(bones[0].position).y / BanwuHipHeight;
    }
}
