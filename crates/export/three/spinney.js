// Loads a plant that Spinney exported for three.js. It switches its levels of detail and moves in the wind by itself.
//
//     const oak = await loadPlant('oak.glb');
//     scene.add(oak, oak.clone().translateX(20));
//     wind.speed = 12;
import * as THREE from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** @typedef {import('three/addons/loaders/GLTFLoader.js').GLTFParser} Parser */
/** @typedef {{direction: [number, number], speed: number, gusts: number, pace: number}} OwnWind */

/**
 * The one wind of all plants: `direction` in X and Z, `speed` in metres a second, `gusts` from 0 to 1, and `time` in
 * seconds. Where a value is undefined, each plant uses its graph's, and time follows the clock.
 * @type {{direction?: THREE.Vector2, speed?: number, gusts?: number, time?: number}}
 */
export const wind = {};

const WIND_GLSL = '';
const BLOW = `
  mat4 windToWorld = modelMatrix;
  #ifdef USE_INSTANCING
    windToWorld *= instanceMatrix;
  #endif
  vec3 windOffset = wind_offset(uv1, uv2, uv3, windToWorld[3].xyz, windNow, windPace, windTime);
  transformed += windOffset * mat3(windToWorld) / length(windToWorld[1].xyz);`;

/** @type {WeakMap<THREE.Material, THREE.MeshDepthMaterial>} */
const shadowMaterials = new WeakMap();

/** A THREE.LOD with colliders. */
export class Plant extends THREE.LOD {
  /** A hidden group of meshes, for a Raycaster or a physics engine. */
  get collider() {
    return this.children.find((child) => child.userData.isCollider);
  }

  /** @param {this} source */
  copy(source) {
    super.copy(source);
    if (source.collider) this.add(source.collider.clone());
    castShadows(this);
    return this;
  }
}

/** @param {string} url @returns {Promise<Plant>} */
export async function loadPlant(url) {
  const { scene, animations, asset, parser } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).loadAsync(url);
  const plant = new Plant();
  const first = parser.json.nodes[parser.json.scenes[0].nodes[0]];
  plant.name = asset.extras.graph;
  plant.animations = animations;
  plant.addLevel(scene, 0);
  for (const [index, id] of (first.extensions?.MSFT_lod?.ids ?? []).entries()) {
    plant.addLevel(await parser.getDependency('node', id), first.extras.distances[index + 1], 0.05);
  }

  /** @type {Set<THREE.MeshStandardMaterial>} */
  const materials = new Set();
  plant.traverse((object) => object instanceof THREE.Mesh && materials.add(object.material));
  for (const material of materials) {
    await keepCoverage(material, parser);
    const { map, alphaTest } = material;
    if (map) map.anisotropy = 8;
    const shadow = new THREE.MeshDepthMaterial({ map, alphaTest });
    shadowMaterials.set(material, shadow);
    // A rigged plant moves by its clips.
    if (asset.extras.wind && !parser.json.skins) [material, shadow].forEach((each) => blow(each, asset.extras.wind));
  }
  castShadows(plant);
  return plant.add(await collider(parser));
}

/** @param {Plant} plant */
function castShadows(plant) {
  for (const level of plant.levels) {
    level.object.traverse((object) => {
      if (!(object instanceof THREE.Mesh)) return;
      object.castShadow = true;
      // Crossed cards would shade one another in stripes.
      object.receiveShadow = object.material.name !== 'impostor';
      object.customDepthMaterial = shadowMaterials.get(object.material);
    });
  }
}

/** @param {THREE.Material} material @param {OwnWind} own */
function blow(material, own) {
  const now = new THREE.Vector4();
  const direction = new THREE.Vector2();
  const windNow = {
    get value() {
      (wind.direction ? direction.copy(wind.direction) : direction.fromArray(own.direction)).normalize();
      return now.set(direction.x, direction.y, wind.speed ?? own.speed, wind.gusts ?? own.gusts);
    },
  };
  const windTime = {
    get value() {
      return wind.time ?? Number(document.timeline.currentTime) / 1000;
    },
  };
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { windNow, windTime, windPace: { value: own.pace } });
    const head = `attribute vec2 uv1, uv2, uv3;\nuniform vec4 windNow;\nuniform float windPace, windTime;\n${WIND_GLSL}`;
    shader.vertexShader = head + shader.vertexShader.replace('#include <begin_vertex>', `$&${BLOW}`);
  };
}

/**
 * Leaves dissolve in plain mip levels. The file has its own, one under another in a second picture.
 * @param {THREE.MeshStandardMaterial} material @param {Parser} parser
 */
async function keepCoverage({ map, userData }, parser) {
  if (!map || userData.mipTexture === undefined) return;
  const strip = (await parser.getDependency('texture', userData.mipTexture)).image;
  /** @type {ImageBitmapOptions} */
  const asIs = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };
  const levels = [await createImageBitmap(/** @type {ImageBitmap} */ (map.image), asIs)];
  for (let [{ width, height }, top] = [levels[0], 0]; width > 1 || height > 1; top += height) {
    [width, height] = [Math.max(width >> 1, 1), Math.max(height >> 1, 1)];
    levels.push(await createImageBitmap(strip, 0, top, width, height, asIs));
  }
  Object.assign(map, { mipmaps: levels, generateMipmaps: false, needsUpdate: true });
}

/** @param {Parser} parser */
async function collider(parser) {
  const group = Object.assign(new THREE.Group(), { name: 'collider', visible: false, userData: { isCollider: true } });
  for (const node of parser.json.nodes) {
    const shape = parser.json.extensions?.OMI_physics_shape.shapes[node.extensions?.OMI_physics_body?.collider?.shape];
    if (!shape) continue;
    const solid = new THREE.Mesh();
    if (shape.capsule) {
      solid.geometry = new THREE.CapsuleGeometry(shape.capsule.radius, shape.capsule.height - 2 * shape.capsule.radius);
    } else {
      const corners = (await parser.getDependency('mesh', shape.convex.mesh)).geometry.attributes.position;
      const corner = (/** @type {unknown} */ _, /** @type {number} */ at) => new THREE.Vector3().fromBufferAttribute(corners, at);
      solid.geometry = new ConvexGeometry(Array.from({ length: corners.count }, corner));
    }
    solid.position.fromArray(node.translation);
    solid.quaternion.fromArray(node.rotation);
    group.add(solid);
  }
  return group;
}
