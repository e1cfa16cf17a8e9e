// The keys of `joints`, made from what each kind of joint says of itself.
#include "scene/keys/keys.hpp"

namespace rv::scene {
namespace {

using Layout = JointKind::Layout;
using JointValues = std::map<std::string, double, std::less<>>;

/// Reads into a map of values, under its own name or names that start with it.
Field<JointValues> valuesField(const JointKey& key) {
    const Type<double> each = number({key.min, key.max});
    Type<JointValues> type = convert(each, [](double value) { return JointValues{{"", value}}; });
    if (key.form == JointKey::Form::interval) {
        type = convert(pair(each, each, "[lowest, highest]"),
                       [](std::pair<double, double> ends, const Value& value) {
                           if (ends.first > ends.second) {
                               value.refuse("the lowest must come first");
                           }
                           return JointValues{{"low", ends.first}, {"high", ends.second}};
                       });
    } else if (key.form == JointKey::Form::group) {
        Fields<JointValues> members;
        for (const JointKey& member : key.members) {
            members.push_back(valuesField(member));
        }
        type = record(std::move(members));
    }
    Field<JointValues> result{
        makeKey(key.name, type.syntax, key.help, [name = key.name, type](const Value& value, void* owner) {
            for (const auto& [part, amount] : type.read(value)) {
                (*static_cast<JointValues*>(owner))[part.empty() ? name : concat(name, '.', part)] = amount;
            }
        })};
    return key.required ? std::move(result).required()
                        : std::move(result).byDefault(key.fallback ? numberText(*key.fallback) : "");
}

Fields<SceneJoint> placeFields(Layout layout) {
    const auto name = text("the name of a body");
    if (layout == Layout::copies) {
        return {field("bodies", &SceneJoint::names, list(name, "a list of one name", 1, 1),
                      "The body whose copies are the links.")
                    .required(),
                field("axis", &SceneJoint::axis, direction(),
                      "Makes its joints hinges about this direction. By default they are ball joints.")
                    .byDefault("")};
    }
    Fields<SceneJoint> fields{
        field("bodies", &SceneJoint::names, list(name, "a list of one or two names", 1, 2),
              "The bodies to join, each by its nearest piece. With one name, the other side is the world.")
            .required()};
    const auto place = [&](const char* key, Vec3 SceneJoint::*member, const char* help) {
        fields.push_back(field(key, member, vector(coordinates), help).required());
    };
    if (layout == Layout::span) {
        place("from", &SceneJoint::from, "Where it holds the first body, in the world at time 0.");
        place("to", &SceneJoint::to, "Where it holds the other side.");
    } else {
        place("position", &SceneJoint::from, "In the world at time 0.");
    }
    if (layout == Layout::axis) {
        fields.push_back(field("axis", &SceneJoint::axis, direction(), "In the world at time 0.").required());
    }
    return fields;
}

Field<SceneJoint> jointKindField(const JointKind& kind) {
    Fields<SceneJoint> fields = placeFields(kind.layout);
    Fields<JointValues> values;
    for (const JointKey& key : kind.keys) {
        values.push_back(valuesField(key));
    }
    Fields<JointArguments> arguments;
    addFields(arguments, &JointArguments::values, std::move(values));
    addFields(fields, &SceneJoint::arguments, std::move(arguments));
    addFields(fields, {field("break_force", &SceneJoint::breakForce, number({1e-9, 1e18, "N"}),
                             "The force at which it breaks. By default it never does.")
                           .byDefault(""),
                       field("collide", &SceneJoint::collide, flag(),
                             "Whether its two bodies collide with each other while it holds.")
                           .byDefault(kind.layout == Layout::span ? "true" : "false")});

    const Type<SceneJoint> type = record(std::move(fields));
    return {makeKey(kind.name, type.syntax, kind.help, [&kind, type](const Value& value, void* owner) {
        SceneJoint& joint = *static_cast<SceneJoint*>(owner) = type.read(value);
        joint.kind = &kind;
        joint.to = kind.layout == Layout::span ? joint.to : joint.from;
        joint.arguments.hasAxis = value.has("axis");
        joint.arguments.distance = length(joint.to - joint.from);
        for (const JointKey& key : kind.keys) {
            if (key.fallback) {
                joint.arguments.values.try_emplace(key.name, *key.fallback);
            }
        }
        joint.law = withPlace([&] { return value.place(); }, [&] { return kind.make(joint.arguments); });
    })};
}

} // namespace

Type<SceneJoint> jointType() {
    Fields<SceneJoint> fields;
    for (const JointKind& kind : jointKinds()) {
        fields.push_back(jointKindField(kind));
    }
    return record<SceneJoint>(std::move(fields), nullptr, 1, 1);
}

} // namespace rv::scene
